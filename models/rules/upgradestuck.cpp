#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeStuckUpgrade(const RuleInput& input)
{
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.schema.isKnown())
            outcome.unknown.push_back(subject);
        const auto commands = table.schema.valueOr({}).background;
        const auto stuck = std::find_if(commands.begin(), commands.end(),
                                        [](const BackgroundCommand& each) { return each.isStuck(); });
        if (stuck == commands.end())
            return;
        const bool failed = stuck->status == u"failed";
        outcome.firing.push_back(
            {.subject = subject,
             .summary = say("pg-boss's background command %1 on %2 %3", stuck->name, stuck->table,
                            failed ? "has failed" : "was abandoned"),
             .cause = failed ? stuck->error : "It was claimed over 5 min ago, and nothing is working on its table.",
             .nextStep = "Finish the migration before pg-boss drops an old index whose replacement is not there.",
             .evidence = {{"command", stuck->sql},
                          {"status", stuck->status},
                          {"error", failed ? stuck->error : QString()}},
             .sql = evidenceSql("pg_boss_background", input.sample(), subject),
             .actions = {"finish-pg-boss-migration:" + table.name}});
    });
}

Rule upgradeStuckRule()
{
    return {.id = "upgrade-stuck", .linger = 0s, .judge = judgeStuckUpgrade};
}

} // namespace qs
