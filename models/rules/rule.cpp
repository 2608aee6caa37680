#include "models/rules/rule.h"

namespace qs {

Limits limitsOf(const RuleSettings& settings, const Subject& subject)
{
    return subject.queue ? settings.forQueue(subject.queue->name) : settings.limits;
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

} // namespace qs
