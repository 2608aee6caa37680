#include "models/systems/systemdescription.h"

namespace qs {

QString Layout::expression(Part part, const QString& fallback) const
{
    // The line break ends any "--" comment inside.
    return has(part) ? "(" + parts[part] + (parts[part].contains("--") ? "\n)" : ")") : fallback;
}

std::vector<WaitingKind> Layout::waitingKinds() const
{
    QString where = expression(Part::Ready, "true");
    for (const Part taken : {Part::Running, Part::Failed}) {
        if (has(taken) && !statesExclusive)
            where += " AND " + expression(taken, {}) + " IS NOT TRUE";
    }
    std::vector<WaitingKind> kinds{{where, expression(Part::DueAt, {}), expression(Part::IsDue, {})}};
    kinds.insert(kinds.end(), alsoWaiting.begin(), alsoWaiting.end());
    for (WaitingKind& kind : kinds) {
        if (kind.isDue.isEmpty())
            kind.isDue = kind.dueAt.isEmpty() ? "true" : "(" + kind.dueAt + ") <= now()";
    }
    return kinds;
}

void Layout::bind(QHash<QString, QString> pieces,
                  const std::function<QString(const QString&, const QHash<QString, QString>&)>& fill)
{
    pieces["now"] = isUtc ? "(now() AT TIME ZONE 'UTC')" : "now()";
    if (isUtc) {
        // The test of being due stays in the column's own type, where an index can use it.
        const auto giveZone = [](QString& time, QString* isDue) {
            if (time.isEmpty())
                return;
            if (isDue && isDue->isEmpty())
                *isDue = "(" + time + ") <= {now}";
            time = "(" + time + ") AT TIME ZONE 'UTC'";
        };
        giveZone(parts[Part::DueAt], &parts[Part::IsDue]);
        for (WaitingKind& kind : alsoWaiting)
            giveZone(kind.dueAt, &kind.isDue);
        for (const Part part : {Part::CreatedAt, Part::StartedAt, Part::FinishedAt, Part::StuckAt, Part::ExpiresAt})
            giveZone(parts[part], nullptr);
    }
    for (QString& sql : parts)
        sql = fill(sql, pieces);
    pieces["running"] = expression(Part::Running, "false");
    for (WaitingKind& kind : alsoWaiting)
        kind = {fill(kind.where, pieces), fill(kind.dueAt, pieces), fill(kind.isDue, pieces)};
}

std::vector<SystemDescription> systemsFor(std::vector<SystemDescription> systems, const QString& source)
{
    std::erase_if(systems,
                  [&](const SystemDescription& system) { return !system.source.isEmpty() && system.source != source; });
    return systems;
}

Layout SystemDescription::layoutFor(const HasColumns& hasColumns) const
{
    Layout layout = base;
    for (const LayoutVariant& variant : variants) {
        if (!hasColumns(variant.when))
            continue;
        layout.parts.insert(variant.changes.parts);
        layout.isUtc = layout.isUtc || variant.changes.isUtc;
        if (!variant.changes.alsoWaiting.empty())
            layout.alsoWaiting = variant.changes.alsoWaiting;
    }
    return layout;
}

} // namespace qs
