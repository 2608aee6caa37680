#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeVacuum(const RuleInput& input)
{
    const Sample& sample = input.sample();
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        const PartitionStats* worst = deadestPartition(table);
        // A partitioned table that has no partition yet holds nothing to vacuum.
        if (!worst && table.deadTuples.isKnown())
            return;
        if (!worst || !sample.server.isKnown()) {
            markUnknown(outcome, subject, "the dead tuples of " + table.name, table.deadTuples.reason());
            return;
        }
        const auto level = input.level(subject, static_cast<double>(worst->deadTuples));
        if (!level)
            return;
        const auto slowed = queuesSlowedByDebris(input, table);
        const bool held = !lastingHolders(sample, 1s).empty();
        VacuumState state = vacuumStateOf(*worst, sample.server.value());
        // Under the threshold, only a fetch that is wading through them makes dead tuples a problem.
        if (state == VacuumState::NotDue && !slowed.empty() && !held && worst->deadTuples >= 50'000)
            state = VacuumState::ThresholdTooHigh;
        const Seconds runningFor = worst->vacuum.value_or(VacuumProgress()).runningFor.value_or(0s);
        const bool tooSlow =
            state == VacuumState::Running && runningFor > std::max<Seconds>(input.holdTimes.fit(5min), 2s);
        const bool overdue = state == VacuumState::Due && !held && outlastedAutovacuum(input.history, table);
        const bool blocked =
            state > VacuumState::Due && (state == VacuumState::ThresholdTooHigh ||
                                         worst->deadTuples > std::min(worst->vacuumThreshold, worst->liveTuples));
        if (!tooSlow && !overdue && !blocked)
            return;

        QString why = describeVacuumState(state, *worst, sample.server.value());
        QString nextStep = "Vacuum it now, and give it autovacuum options that suit a queue.";
        if (tooSlow || overdue)
            why = tooSlow ? "vacuum is too slow; " + why : "autovacuum has missed it for two rounds";
        if (tooSlow)
            nextStep = "Let this vacuum finish. To make the next ones faster, raise autovacuum_vacuum_cost_limit for "
                       "the table, and maintenance_work_mem.";
        else if (state == VacuumState::OffForServer)
            nextStep = "Vacuum it now, and set autovacuum = on for the server.";
        else if (state == VacuumState::WorkersBusy || state == VacuumState::RareRounds)
            nextStep = "Vacuum it now. Then raise autovacuum_max_workers and autovacuum_vacuum_cost_limit, or lower "
                       "autovacuum_naptime.";
        outcome.firing.push_back({.subject = subject,
                                  .severity = *level,
                                  .summary = say("%1 is not being vacuumed: %2", worst->name, why),
                                  .cause = say("It holds ≈%1 dead tuples, and a queue's fetch has to step over them.",
                                               formatCount(worst->deadTuples)),
                                  .nextStep = nextStep,
                                  .evidence = {{"table", worst->name},
                                               {"reason", why},
                                               {"dead_tuples", Count::estimate(worst->deadTuples)},
                                               {"vacuum_threshold", worst->vacuumThreshold}},
                                  .sql = evidenceSql("vacuum", input, subject),
                                  .actions = {"vacuum:" + table.name, "tune-autovacuum:" + table.name},
                                  .delays = slowed});
    });
}

Rule vacuumBehindRule()
{
    return {.id = "vacuum-behind",
            .defaults = {LimitUnit::Number, {.warning = 5000, .critical = 1'000'000, .hold = 4s}},
            .measure = "dead tuples",
            .judge = judgeVacuum,
            .scope = RuleScope::ServerStatistics,
            .check = {"Autovacuum keeps up with the queue tables."}};
}

} // namespace qs
