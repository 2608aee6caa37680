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
            markUnknown(outcome, subject, "the dead tuples of " + table.name, table.deadTuples.reason());
            continue;
        }
        const PartitionStats* worst = deadestPartition(table);
        if (!level || !worst || worst->deadTuples <= std::min(worst->vacuumThreshold, worst->liveTuples))
            continue;
        // A busy queue passes its threshold between any two autovacuum rounds. That is trouble only when
        // something stands in vacuum's way, or its turn has come and gone.
        const VacuumState state = vacuumStateOf(*worst, sample.server.value());
        const auto holders = lastingHolders(sample, input.holdTimes.fit(30s));
        const bool obstructed = state > VacuumState::Due || !holders.empty();
        // The note that a backup opened does not become a warning while autovacuum has yet to take its turn.
        const bool wasWarning = input.open.value(subject, Severity::Info) > Severity::Info;
        if (!obstructed && !wasWarning && !outlastedAutovacuum(input.history, table))
            continue;
        QString cause = "Finished jobs leave dead rows. ";
        QString nextStep = say("Vacuum %1.", table.name);
        if (!holders.empty()) {
            cause += say("Vacuum cannot remove them while %1 holds the xmin horizon.", describeHolder(holders.front()));
            nextStep = releaseAdvice(holders.front());
        } else if (obstructed || state == VacuumState::Running) {
            cause += say("They stay because %1.", describeVacuumState(state, *worst, sample.server.value()));
        } else {
            cause += "Why they stay was not found: autovacuum is on and has a free worker, and nothing has held the "
                     "xmin horizon for long.";
            nextStep = say("Run VACUUM (VERBOSE) %1; and read whether it can remove them.", table.name);
        }
        // What a backup keeps is expected, and goes when it ends.
        const bool waitsForBackup = isHeldOnlyByBackups(holders) && queuesSlowedByDebris(input, table).empty();
        outcome.firing.push_back(
            {.subject = subject,
             .severity = waitsForBackup ? Severity::Info : *level,
             .summary = say("%1 holds %2 dead tuples against %3 live", table.name, formatReading(table.deadTuples),
                            formatReading(table.liveTuples)),
             .cause = cause,
             .nextStep = nextStep,
             .evidence = {{"dead_tuples", table.deadTuples},
                          {"live_tuples", table.liveTuples},
                          {"vacuum_threshold", table.vacuumThreshold},
                          {"last_vacuum",
                           worst->sinceVacuum ? Age::exact(*worst->sinceVacuum) : Age::unavailable("none on record")}},
             .sql = evidenceSql("vacuum", input, subject),
             .actions = waitsForBackup ? QStringList() : QStringList{"vacuum:" + table.name}});
    }
    return outcome;
}

Rule deadTuplesRule()
{
    return {.id = "dead-tuples",
            .defaults = {LimitUnit::Number, {.warning = 5000, .critical = 1'000'000, .hold = 4s}},
            .measure = "dead tuples",
            .judge = judgeDeadTuples,
            .scope = RuleScope::ServerStatistics,
            .check = {"Dead tuples do not pile up in the queue tables."}};
}

} // namespace qs
