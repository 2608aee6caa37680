#include "models/rules/periodictasks.h"
#include "models/rules/rule.h"

namespace qs {

namespace {

bool isUnpruned(const Retention& kept, const TaskState& pruner)
{
    // Some libraries prune once a day.
    const bool isFarTooOld = kept.overdueRows >= 100 && kept.oldest > kept.keeps * 1.5 + 48h;
    const bool isInUse = (pruner.isKnown && !pruner.isDown) || (kept.newest && *kept.newest < 48h);
    const bool keepsLongerOnPurpose = kept.isAssumed && kept.wasSeenDeleting && kept.nothingDeletedFor < 25h;
    return isFarTooOld && isInUse && !keepsLongerOnPurpose;
}

Finding unprunedTable(const RuleInput& input, const TableStats& table, const Retention& kept, const TaskState& pruner)
{
    const Subject subject{kept.table, table.name};
    const double days = std::max((kept.oldest - kept.newest.value_or(0s)) / 24h, 1.0);
    const qint64 rowsPerDay = qRound64(static_cast<double>(kept.finishedRows) / days);
    QString growth = say("about %1", formatCount(rowsPerDay, "job"));
    std::vector<Fact> evidence{{"oldest_finished", kept.oldest},
                               {kept.isAssumed ? "default_retention" : "retention", kept.keeps},
                               {"rows_past_retention", Count::estimate(kept.overdueRows)},
                               {"rows_per_day", Count::estimate(rowsPerDay)}};
    if (kept.bytes) {
        const qint64 bytesPerDay = qRound64(static_cast<double>(*kept.bytes) / days);
        growth += say(" (%1)", formatBytes(bytesPerDay));
        evidence.emplace_back("bytes_per_day", Count::estimate(bytesPerDay));
    }

    // Where the retention is not stored, only the lack of deletes tells a stop from a longer setting.
    const auto& server = input.sample().server;
    const bool countsDeletes = server.isKnown() && !server->isStandby && server->keepsCounters;
    const bool isProved = !kept.isAssumed || (countsDeletes && (kept.deletedRows == 0 || kept.nothingDeletedFor > 25h));
    const bool canWarn = isProved && kept.keptByDesign.isEmpty();
    const auto level = canWarn ? input.level(subject, static_cast<double>(kept.overdueRows)) : std::nullopt;
    const bool isReadOften =
        canWarn && kept.table == table.name && table.readLoad.isKnown() && table.readLoad->isHeavy();

    QString cause = say(kept.isAssumed ? "Finished jobs are usually deleted after %1; the application's own setting is "
                                         "not stored in the database."
                                       : "Finished jobs should be deleted after %1.",
                        formatLongDuration(kept.keeps));
    if (!kept.keptByDesign.isEmpty())
        cause = kept.keptByDesign;
    if (pruner.isKnown)
        cause += say(pruner.isDown ? " Nothing deletes them: %1." : " They are still here although %1.", pruner.text);
    if (isReadOften)
        cause += " Queries read these rows again and again.";
    return {.subject = subject,
            .severity = level.value_or(isReadOften ? Severity::Warning : Severity::Info),
            .summary = say(isProved ? "nothing prunes %1: it has finished jobs from %2 ago, and grows by %3 a day"
                                    : "%1 may not be pruned: it has finished jobs from %2 ago, and gets %3 a day",
                           kept.table, formatLongDuration(kept.oldest), growth),
            .cause = cause,
            .nextStep = kept.advice.isEmpty() ? "Start the task that deletes finished jobs." : kept.advice,
            .evidence = evidence,
            .sql = kept.sql + ';'};
}

Outcome judgePruning(const RuleInput& input)
{
    Outcome outcome;
    bool hasAny = false;
    for (const TableStats& table : input.sample().tables) {
        const bool applies = table.retention.quality() != Quality::NotApplicable;
        const QString why = !table.error.isEmpty() ? table.error
                            : applies              ? whySlowReadingIsUnknown(table.retention, input.sample().at)
                                                   : QString();
        hasAny = hasAny || applies || !why.isEmpty();
        if (!why.isEmpty()) {
            outcome.unknown.push_back(Subject::of(table));
            for (const Subject& subject : input.open.keys()) {
                if (subject.table == table.name)
                    outcome.unknown.push_back(subject);
            }
            outcome.whyUnknown = say("The finished jobs of %1 are not known: %2.", table.name, why);
            continue;
        }
        for (const Retention& kept : table.retention.valueOr({})) {
            if (const TaskState pruner = stateOfTask(table, kept.pruner); isUnpruned(kept, pruner))
                outcome.firing.push_back(unprunedTable(input, table, kept, pruner));
        }
    }
    if (!hasAny)
        outcome.whyNotApplicable = "No queue system here deletes finished jobs after a time.";
    return outcome;
}

} // namespace

Rule pruningStoppedRule()
{
    return {.id = "pruning-stopped",
            .defaults = {.unit = LimitUnit::Number, .limits = {.warning = 5'000'000, .hold = 2s}},
            .measure = "jobs past their retention",
            .judge = judgePruning,
            .scope = RuleScope::Jobs,
            .check = {"No table in use keeps finished jobs far past their retention."}};
}

} // namespace qs
