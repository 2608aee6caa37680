#include "models/rules/backlog.h"

namespace qs {

namespace {

Finding overflowFinding(const RuleInput& input, const Subject& subject, const QString& summary)
{
    const Sample& sample = input.sample();
    Finding finding{.subject = subject,
                    .summary = summary,
                    .cause = "Once a transaction has written in more than 64 savepoints, every session's visibility "
                             "checks go to pg_subtrans. A loop with a savepoint for each row does that.",
                    .nextStep = "Replace the savepoint-per-row loop with one set-based statement.",
                    .evidence = {{"pg_subtrans_accesses_per_second", sample.health().subtransactions.slruAccesses},
                                 {"pg_subtrans_disk_reads_per_second", sample.health().subtransactions.slruDiskReads},
                                 {"accesses_per_transaction", sample.health().subtransactions.accessesPerTransaction}},
                    .sql =
                        evidenceSql(sample.health().subtransactions.overflowed.isKnown() ? "subtransactions" : "slru",
                                    input, subject),
                    .delays = slowQueues(sample)};
    if (std::any_of(sample.tables.begin(), sample.tables.end(), [](auto& table) { return table.system == u"river"; }))
        finding.nextStep +=
            " With River, upgrade the client and make sure that RIVER_USE_LEGACY_SUBTRANSACTIONS is not set.";
    qint64 discarded = 0;
    for (const QueueStats& queue : sample.queues) {
        for (const ErrorCount& error : queue.errors)
            discarded += error.error == u"scheduler_discarded" ? error.jobs : 0;
    }
    if (discarded > 0)
        finding.evidence.emplace_back("scheduler_discarded", discarded);
    return finding;
}

/// Harmless savepoints cost up to 2.4 accesses for each transaction id; readers of an overflow cost 15 and more.
bool trafficSuggestsOverflow(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const auto points = input.history.series(Metric::SubtransTraffic, {}).recent(sample.at - 6s);
    return input.bounds(sample.health().subtransactions.accessesPerTransaction).provesAtLeast(8) &&
           std::count_if(points.begin(), points.end(), [](const Point& point) { return point.high >= 3000; }) >= 2;
}

Outcome judgeSubxactOverflow(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const Subtransactions& seen = sample.health().subtransactions;
    Outcome outcome{.allUnknown = !sample.health().sessions.isKnown() ||
                                  (!seen.overflowed.isKnown() && !seen.slruAccesses.isKnown())};
    if (outcome.allUnknown)
        outcome.whyUnknown = say("cannot see subtransactions (%1), nor their traffic (%2)", seen.overflowed.reason(),
                                 seen.slruAccesses.reason());
    if (!seen.overflowed.isKnown() && input.bounds(seen.deepest).provesAtLeast(subtransactionLimit + 1)) {
        outcome.firing.push_back(overflowFinding(
            input, {"server"},
            say("a transaction has overflowed its %1 subtransactions, with %2; naming the session needs PostgreSQL 16",
                subtransactionLimit, formatReading(seen.deepest))));
    } else if (!seen.overflowed.isKnown() && trafficSuggestsOverflow(input)) {
        outcome.firing.push_back(overflowFinding(
            input, {"server"},
            "subtransaction overflow is suspected from pg_subtrans traffic; naming the session needs PostgreSQL 16"));
    }
    for (const Session& session : seen.overflowed.valueOr({})) {
        outcome.firing.push_back(
            overflowFinding(input, {say("pid %1", session.id.pid)},
                            say("%1 has overflowed its %2 subtransactions, which slows every session",
                                describeSession(session), subtransactionLimit)));
        outcome.firing.back().addSession(session);
    }
    return outcome;
}

} // namespace

Rule subxactOverflowRule()
{
    // An overflow is often briefer than a poll, so one sighting opens the alert and it outlasts the misses.
    return {.id = "subxact-overflow",
            .linger = 20s,
            .judge = judgeSubxactOverflow,
            .scope = RuleScope::ServerStatistics,
            .check = {"No transaction is seen to overflow its subtransactions."}};
}

} // namespace qs
