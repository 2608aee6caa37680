#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeClockOffset(const RuleInput& input)
{
    bool applies = false;
    Outcome all = forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (table.clockOffset.quality() == Quality::NotApplicable)
            return;
        applies = true;
        if (!table.clockOffset.isKnown()) {
            outcome.whyUnknown = table.clockOffset.reason();
            return outcome.unknown.push_back(subject);
        }
        const Seconds offset = table.clockOffset.value();
        if (offset == 0s)
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .summary = say("the times in %1 seem to be in another time zone: new rows are dated %2 %3", table.name,
                            formatDuration(std::chrono::abs(offset)), offset > 0s ? "in the past" : "in the future"),
             .cause = "Its columns have no zone, and the application writes local time. Until that is set, its backlog "
                      "age is unknown and its queues are not judged.",
             .nextStep = "Set timezone on this source in the config file, as in timezone = \"America/New_York\".",
             .evidence = {{"table", table.name}, {"offset", offset}},
             .sql = input.history.sqlOf(table.name).lastWrite});
    });
    if (!applies)
        all.whyNotApplicable = "the tables' times have a zone";
    return all;
}

Rule clockOffsetRule()
{
    return {.id = "clock-offset",
            .judge = judgeClockOffset,
            .scope = RuleScope::Source,
            .check = {"No new row is dated as if in another time zone."}};
}

} // namespace qs
