#include "models/rules/rule.h"

namespace qs {

static Outcome judgeConnection(const RuleInput& input)
{
    const QString& error = input.sample().connectionError;
    if (error.isEmpty())
        return {};
    return {{{.subject = {"connection"},
              .severity = Severity::Critical,
              .summary = "cannot reach the database: " + error,
              .evidence = {{"error", error}}}}};
}

Rule connectionLostRule()
{
    return {.id = "connection-lost", .linger = 0s, .judge = judgeConnection};
}

} // namespace qs
