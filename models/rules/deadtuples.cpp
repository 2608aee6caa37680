#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeDeadTuples(const RuleInput& input)
{
    const Sample& sample = input.sample();
    Outcome outcome;
    for (const TableStats& table : sample.tables) {
        const Subject subject = Subject::of(table);
        const auto [level, isUnknown] = input.level(subject, table.deadTuples);
        if (isUnknown || !sample.server.isKnown()) {
            outcome.unknown.push_back(subject);
            continue;
        }
        const PartitionStats* worst = deadestPartition(table);
        if (!level || !worst || worst->deadTuples <= std::min(worst->vacuumThreshold, worst->liveTuples))
            continue;
        // A busy queue passes its threshold between any two autovacuum rounds. That is trouble only when
        // something stands in vacuum's way, or its turn has come and gone.
        const bool obstructed = vacuumStateOf(*worst, sample.server.value()) > VacuumState::Due ||
                                !lastingHolders(sample, std::max<Seconds>(input.patience.fit(30s), 1s)).empty();
        if (!obstructed && !input.isOpen(subject) && !outlastedAutovacuum(input.history, table))
            continue;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = *level,
             .summary = say("%1 holds %2 dead tuples against %3 live", table.name, formatReading(table.deadTuples),
                            formatReading(table.liveTuples)),
             .cause = "Finished jobs leave dead rows, and vacuum is not removing them.",
             .nextStep = "Deal with the alert that causes it, then vacuum.",
             .evidence = {{"dead_tuples", table.deadTuples},
                          {"live_tuples", table.liveTuples},
                          {"vacuum_threshold", table.vacuumThreshold},
                          {"last_vacuum",
                           worst->sinceVacuum ? Age::exact(*worst->sinceVacuum) : Age::unavailable("none on record")}},
             .sql = evidenceSql("vacuum", input, subject),
             .actions = {"vacuum:" + table.name}});
    }
    return outcome;
}

Rule deadTuplesRule()
{
    return {.id = "dead-tuples",
            .defaults = {LimitUnit::Number, {.warning = 5000, .critical = 1'000'000, .hold = 4s}},
            .measure = "dead tuples",
            .judge = judgeDeadTuples};
}

} // namespace qs
