#include "models/rules/rule.h"

namespace qs {

static Outcome judgeConnection(const RuleInput& input)
{
    const QString& error = input.sample().connectionError;
    if (error.isEmpty())
        return {};
    return {
        {{.subject = {"connection"},
          .severity = Severity::Critical,
          .summary = "cannot reach the database: " + error,
          .cause = "The server is down or unreachable, or refuses this role. Nothing can be seen meanwhile.",
          .nextStep =
              "Try the same connection with the database's own client, such as psql. Queuescope reconnects by itself.",
          .evidence = {{"error", error}}}}};
}

Rule connectionLostRule()
{
    return {.id = "connection-lost",
            .linger = 0s,
            .judge = judgeConnection,
            .scope = RuleScope::Source,
            .check = {"The database answers."}};
}

} // namespace qs
