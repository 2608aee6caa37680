#pragma once

#include "models/rules/rule.h"

namespace qs {

/// Whether workers are taking a queue's jobs.
struct Uptake {
    enum State { Unknown, Taking, Stalled };
    State state = Unknown;
    /// How long jobs have been ready with none taken.
    Age idleFor;
};

/// Stalled once fresh readings show that nothing has been taken for the limit.
Uptake uptakeOf(const History& history, const QueueStats& queue, Seconds limit, const Patience& patience);

/// The stall limit for a watch of this length. Workers poll, so there is a floor under it.
Seconds stallLimit(const Patience& patience, Seconds usual = 30s);

/// The queues whose fetch was measured slow; of one table, if it is named.
std::vector<QueueId> slowQueues(const Sample& sample, const QString& table = {});
/// Those that have an index that fits and use it, so that what slows them is what they wade through.
std::vector<QueueId> queuesSlowedByDebris(const RuleInput& input, const TableStats& table);

/// Fills sql/evidence/NAME.sql for a subject: {in_queue}, {table_name} and the table's own pieces.
QString evidenceSql(const QString& name, const RuleInput& input, const Subject& subject);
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

template <typename Judge>
Outcome forEachTable(const RuleInput& input, Judge judge)
{
    Outcome outcome;
    for (const TableStats& table : input.sample().tables)
        judge(table, Subject::of(table), outcome);
    return outcome;
}

} // namespace qs
