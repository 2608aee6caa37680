#include "models/config/systemdescription.h"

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

Layout SystemDescription::layoutFor(const HasColumns& hasColumns) const
{
    Layout layout = base;
    for (const LayoutVariant& variant : variants) {
        if (!hasColumns(variant.when))
            continue;
        layout.parts.insert(variant.changes.parts);
        if (!variant.changes.alsoWaiting.empty())
            layout.alsoWaiting = variant.changes.alsoWaiting;
    }
    return layout;
}

} // namespace qs
