#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

namespace {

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

/// Judges the harm that the first of these holders does.
Outcome judgeHolders(const RuleInput& input, const std::vector<HorizonHolder>& holders)
{
    const Sample& sample = input.sample();
    const HorizonHolder& oldest = holders.front();

    Finding finding{.subject = {oldest.name}, .severity = Severity::Info};
    qint64 dead = 0;
    Outcome quiet;
    for (const TableStats& table : sample.tables) {
        const auto all = input.bounds(table.deadTuples).figure();
        if (!all) {
            markUnknown(quiet, finding.subject, "the dead tuples of " + table.name, table.deadTuples.reason());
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
        oldest.kind == HolderKind::Query && oldest.heldFor < input.holdTimes.fit(1min) && finding.delays.empty();
    if (finding.tables.isEmpty() || passing)
        return quiet;

    QStringList all;
    for (const HorizonHolder& holder : holders) {
        all << say("%1: %2", describeHolder(holder), describeRelease(holder, sample.health().horizon.value()));
        if (holder.session && !isBackup(holder) && !isBackup(oldest))
            finding.actions << say(holder.kind == HolderKind::Query ? "cancel-query:%1" : "terminate-session:%1",
                                   holder.session->id.pid);
    }
    for (const QString& table : isBackup(oldest) ? QStringList() : finding.tables)
        finding.actions << "vacuum:" + table;
    for (const HorizonHolder& holder : holders) {
        if (holder.session && isIdleInTransactionHere(*holder.session) && !isBackup(holder) && !isBackup(oldest))
            finding.actions << "limit-idle-transactions:" + holder.session->user;
    }
    finding.actions.removeDuplicates();
    finding.summary = say("vacuum is held back by %1%2", describeHolder(oldest),
                          holders.size() > 1 ? say(" and %1 more", holders.size() - 1) : "");
    finding.cause = say("While it holds the xmin horizon, vacuum cannot remove the ≈%1 dead tuples in %2.",
                        formatCount(dead), finding.tables.join(", "));
    finding.nextStep = releaseAdvice(oldest);
    if (isBackup(oldest) && finding.delays.empty()) {
        finding.severity = Severity::Info;
        finding.cause += " That is normal during a backup, and no fetch has been measured slow.";
    } else if (isBackup(oldest)) {
        finding.cause += " The workers' fetch has become slow from stepping over them.";
        finding.nextStep += say(" Take later backups from a standby, or at a quieter time. Only if the queue cannot "
                                "wait, end %1; the backup then fails.",
                                oldest.name);
    }
    finding.evidence = {{"holders", all},
                        {"xmin_age", oldest.xidAge},
                        {"held", oldest.heldFor},
                        {"dead_tuples", Count::estimate(dead)}};
    if (const auto& session = oldest.session)
        finding.addSession(*session);
    finding.sql = evidenceSql("horizon", input, finding.subject);
    return {{finding}};
}

Outcome judgeHorizon(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const auto& horizon = sample.health().horizon;
    if (!horizon.isKnown())
        return {.allUnknown = true, .whyUnknown = horizon.reason()};
    auto holders = lastingHolders(sample, input.holdTimes.fit(4s));
    if (holders.empty() && !horizon.isExact())
        return {.allUnknown = true, .whyUnknown = "the server refuses to list some kinds of holder"};
    if (holders.empty())
        return doubtedOnStandby(sample, {});
    Outcome outcome = judgeHolders(input, holders);
    // A backup must not hide a forgotten transaction that will go on holding after it.
    if (isBackup(holders.front()) && !isHeldOnlyByBackups(holders)) {
        std::erase_if(holders, isBackup);
        for (Finding& finding : judgeHolders(input, holders).firing)
            outcome.firing.push_back(std::move(finding));
    }
    return outcome;
}

} // namespace

Rule horizonHeldRule()
{
    return {.id = "horizon-held",
            .defaults = {LimitUnit::Number, {.warning = 5000, .critical = 1'000'000}},
            .measure = "dead tuples",
            .linger = 2s,
            .judge = judgeHorizon,
            .scope = RuleScope::ServerStatistics,
            .check = {"Nothing holds vacuum back from the queue tables.", true}};
}

} // namespace qs
