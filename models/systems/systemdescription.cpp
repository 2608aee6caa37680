#include "models/systems/systemdescription.h"

namespace qs {

Layout SystemDescription::layoutFor(const HasColumns& hasColumns) const
{
    Layout layout = base;
    for (const LayoutVariant& variant : variants) {
        if (hasColumns(variant.when))
            layout.overlay(variant.changes);
    }
    return layout;
}

std::map<JobOperation, OperationDescription> SystemDescription::operationsFor(const HasColumns& hasColumns) const
{
    std::map<JobOperation, OperationDescription> found;
    for (int i = 0; i < jobOperationNames.size(); ++i) {
        const auto operation = static_cast<JobOperation>(i);
        found[operation] = {.operation = operation,
                            .whyUnavailable =
                                "The description of " + name + " has no operation named " + jobOperationNames[i] + '.'};
    }
    for (const OperationDescription& each : operations) {
        if (hasColumns(each.when))
            found[each.operation] = each;
    }
    return found;
}

QStringList SystemDescription::jobSiblings() const
{
    QStringList names;
    const auto addFrom = [&](const auto& sections) {
        for (const auto& section : sections) {
            for (const ColumnNeed& need : section.when)
                names << need.sibling;
        }
    };
    addFrom(jobTables);
    addFrom(jobParts);
    addFrom(operations);
    names.removeAll(QString());
    names.removeDuplicates();
    return names;
}

QStringList SystemDescription::siblings() const
{
    QStringList names;
    for (const ColumnNeed& need : detection.columns)
        names << need.sibling;
    for (const LayoutVariant& variant : variants) {
        for (const ColumnNeed& need : variant.when)
            names << need.sibling;
    }
    for (const SideTable& side : sideTables)
        names << side.name;
    names.removeAll(QString());
    names.removeDuplicates();
    return names;
}

std::vector<SystemDescription> systemsFor(std::vector<SystemDescription> systems, const QString& source,
                                          const QString& timeZone)
{
    std::erase_if(systems, [&](const SystemDescription& system) {
        return !system.detection.source.isEmpty() && system.detection.source != source;
    });
    for (SystemDescription& system : systems)
        system.base.timeZone = timeZone;
    return systems;
}

std::vector<SystemDescription> systemsOn(std::vector<SystemDescription> systems, Dialect dialect)
{
    std::erase_if(systems, [&](const SystemDescription& system) { return system.dialect != dialect; });
    return systems;
}

} // namespace qs
