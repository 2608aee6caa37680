#include "models/db/sqltext.h"
#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

namespace {

QString releaseAdvice(const HorizonHolder& holder)
{
    switch (holder.kind) {
    case HolderKind::Transaction:
        return say("Have its owner commit, or end %1. Then vacuum.", holder.name);
    case HolderKind::Query:
        return say("Let the query of %1 finish, or cancel it. Then vacuum.", holder.name);
    case HolderKind::PreparedTransaction:
        return say(
            "Ask its transaction manager how it should end, then run COMMIT PREPARED %1; or ROLLBACK PREPARED %1;",
            quoteLiteral(holder.name));
    case HolderKind::ReplicationSlot:
        return say("Bring its replica back. If that is gone for good, run SELECT pg_drop_replication_slot(%1);",
                   quoteLiteral(holder.name));
    case HolderKind::StandbyFeedback:
        break;
    }
    return "End the long query on that standby, or turn its hot_standby_feedback off.";
}

/// Dead tuples from before the holder began can be removed, so they are not its doing.
qint64 deadTuplesSince(const History& history, const TableStats& table, qint64 dead, const HorizonHolder& holder)
{
    const Point before =
        history.series(Metric::DeadTuples, {.table = table.name}).at(history.latest().at - holder.heldFor);
    const PartitionStats* worst = deadestPartition(table);
    const bool vacuumedSince = worst && worst->sinceVacuum.value_or(Seconds::max()) < holder.heldFor;
    // A slot's age is only how long we have watched it.
    const bool dated =
        holder.kind <= HolderKind::PreparedTransaction && (!holder.session || holder.session->transactionAge);
    return dead - (before.isGap() || vacuumedSince || !dated ? 0 : static_cast<qint64>(before.high));
}

Outcome judgeHorizon(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (!sample.health().horizon.isKnown())
        return {.allUnknown = true};
    const auto holders = lastingHolders(sample, std::max<Seconds>(input.patience.fit(4s), 1s));
    if (holders.empty())
        return {.allUnknown = !sample.health().horizon.isExact()};
    const HorizonHolder& oldest = holders.front();

    Finding finding{.subject = {oldest.name}, .severity = Severity::Info};
    qint64 dead = 0;
    bool someUnseen = false;
    for (const TableStats& table : sample.tables) {
        const auto all = input.bounds(table.deadTuples).figure();
        if (!all) {
            someUnseen = true;
            continue;
        }
        const qint64 kept = deadTuplesSince(input.history, table, *all, oldest);
        const auto level = input.level(finding.subject, static_cast<double>(kept));
        if (!level)
            continue;
        dead += kept;
        finding.severity = std::max(finding.severity, *level);
        finding.tables << table.name;
        const auto slowed = queuesSlowedByDebris(input, table);
        finding.delays.insert(finding.delays.end(), slowed.begin(), slowed.end());
    }
    // A query of a few seconds on a busy queue is everyday life, unless the fetch already feels it.
    const bool passing =
        oldest.kind == HolderKind::Query && oldest.heldFor < input.patience.fit(1min) && finding.delays.empty();
    if (finding.tables.isEmpty() || passing)
        return {.unknown = someUnseen ? std::vector{finding.subject} : std::vector<Subject>()};

    QStringList all;
    for (const HorizonHolder& holder : holders) {
        all << say("%1: %2", describeHolder(holder), describeRelease(holder, sample.health().horizon.value()));
        if (holder.session)
            finding.actions << say(holder.kind == HolderKind::Query ? "cancel-query:%1" : "terminate-session:%1",
                                   holder.session->id.pid);
    }
    for (const QString& table : std::as_const(finding.tables))
        finding.actions << "vacuum:" + table;
    finding.summary = say("vacuum is held back by %1%2", describeHolder(oldest),
                          holders.size() > 1 ? say(" and %1 more", holders.size() - 1) : "");
    finding.cause = say("While it holds the xmin horizon, vacuum cannot remove the ≈%1 dead tuples in %2.",
                        formatCount(dead), finding.tables.join(", "));
    finding.nextStep = releaseAdvice(oldest);
    finding.evidence = {{"holders", all},
                        {"xmin_age", oldest.xidAge},
                        {"held", oldest.heldFor},
                        {"dead_tuples", Count::estimate(dead)}};
    if (const auto& session = oldest.session)
        finding.addSession(*session);
    finding.sql = evidenceSql("horizon", input, finding.subject);
    return {{finding}};
}

} // namespace

Rule horizonHeldRule()
{
    return {.id = "horizon-held",
            .defaults = {LimitUnit::Number, {.warning = 5000, .critical = 1'000'000}},
            .measure = "dead tuples",
            .linger = 2s,
            .judge = judgeHorizon};
}

} // namespace qs
