#pragma once

#include "models/rules/rule.h"
#include "models/text/sqltext.h"

namespace qs {

/// Whether workers are taking a queue's jobs.
struct FetchActivity {
    enum State { Unknown, Taking, Stalled };
    State state = Unknown;
    /// How long jobs have been ready with none taken.
    Age idleFor;
};

/// Stalled once fresh readings show that nothing has been taken for the limit.
FetchActivity fetchActivityOf(const History& history, const QueueStats& queue, Seconds limit,
                              const HoldTimes& holdTimes);

/// How long workers would need for all that is ready, at their present rate and with nothing new.
std::optional<Seconds> timeToTakeAll(const RuleInput& input, const QueueStats& queue);
/// Workers take the queue's whole depth many times over in the time that its oldest job has waited.
bool outrunsItsAge(const RuleInput& input, const QueueStats& queue);
/// For how long the readings show the same job at the front. Empty with too few of them.
std::optional<Seconds> oldestHasStayedFor(const RuleInput& input, const QueueStats& queue);
/// Jobs are meant to wait in it: it is a dead-letter queue, or paused and not worked on.
bool isParked(const RuleInput& input, const QueueStats& queue);

/// The stall limit for a watch of this length. Workers poll, so there is a floor under it.
Seconds stallLimit(const HoldTimes& holdTimes, Seconds usual = 30s);

/// The queues whose fetch was measured slow; of one table, if it is named.
std::vector<QueueId> slowQueues(const Sample& sample, const QString& table = {});
/// Those that have an index that fits and use it, so that what slows them is what they wade through.
std::vector<QueueId> queuesSlowedByDebris(const RuleInput& input, const TableStats& table);

/// Fills sql/evidence/NAME.sql for a subject: {in_queue}, {table_name}, {job} and the table's own pieces.
QString evidenceSql(const QString& name, const RuleInput& input, const Subject& subject, const QString& job = {});
/// The fetch of a queue, as a plain SELECT.
QString fetchSql(const RuleInput& input, const Subject& subject);

/// Judges each queue by a function that adds to the outcome.
template <typename Judge>
Outcome forEachQueue(const RuleInput& input, Judge judge)
{
    Outcome outcome;
    for (const QueueStats& queue : input.sample().queues)
        judge(queue, Subject::of(queue.id), outcome);
    return outcome;
}

/// The same for a rule that needs one figure. It is unknown where that is, and does not apply if no queue has it.
template <typename T, typename Judge>
Outcome forEachQueueWith(const RuleInput& input, Reading<T> QueueStats::*figure, Judge judge)
{
    bool applies = input.sample().queues.empty();
    Outcome all = forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const Reading<T>& reading = queue.*figure;
        if (reading.quality() == Quality::NotApplicable) {
            outcome.whyNotApplicable = reading.reason();
            return;
        }
        applies = true;
        const size_t before = outcome.firing.size();
        if (reading.isKnown())
            judge(queue, subject, outcome);
        if (!reading.isExact() && outcome.firing.size() == before) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = reading.isKnown() ? "the table is too large to read every job" : reading.reason();
        }
    });
    if (applies)
        all.whyNotApplicable.clear();
    return all;
}

template <typename Judge>
Outcome forEachTable(const RuleInput& input, Judge judge)
{
    Outcome outcome;
    for (const TableStats& table : input.sample().tables)
        judge(table, Subject::of(table), outcome);
    return outcome;
}

/// The store's statement of that name for the user to paste; empty if it has none.
QString evidenceFile(const Sample& sample, const QString& name, const SqlPieces& pieces);

} // namespace qs
