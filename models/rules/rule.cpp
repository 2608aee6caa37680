#include "models/rules/rule.h"

namespace qs {

Limits limitsOf(const RuleSettings& settings, const Subject& subject)
{
    return subject.queue ? settings.forQueue(*subject.queue) : settings.limits;
}

const TableStats& RuleInput::tableOf(const QueueStats& queue) const
{
    const TableStats* table = sample().table(queue.id.table);
    if (!table)
        throw Error(say("%1 has no figures", queue.id.table));
    return *table;
}

std::optional<Severity> RuleInput::level(const Subject& subject, double figure) const
{
    const auto reaches = [&](double limit, Severity severity) {
        const bool held = open.value(subject, Severity::Info) >= severity;
        return figure > 0 && figure >= limit * (held ? 0.8 : 1.0);
    };
    const Limits own = limits(subject);
    if (own.critical && reaches(*own.critical, Severity::Critical))
        return Severity::Critical;
    return reaches(own.warning, Severity::Warning) ? std::optional(Severity::Warning) : std::nullopt;
}

Level RuleInput::levelBetween(const Subject& subject, std::optional<double> lowest, std::optional<double> highest) const
{
    const auto proven = lowest ? level(subject, *lowest) : std::nullopt;
    const auto possible = highest ? level(subject, *highest) : Severity::Critical;
    if (!proven || !possible)
        return {.isUnknown = possible.has_value()};
    // An open alert comes down a level only when the figure is shown to have.
    return {std::max(*proven, std::min(*possible, open.value(subject, *proven)))};
}

} // namespace qs
