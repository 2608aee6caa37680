#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"
#include "models/rules/vacuumstate.h"

namespace qs {

namespace {

QString nameOfPart(const Gauge& gauge)
{
    return gauge.kind == GaugeKind::ToastSize ? "the TOAST of " + gauge.name : gauge.name;
}

/// Says what keeps vacuum from the part's dead rows, and returns whether anything is shown to.
bool blameObstacle(const RuleInput& input, const StoredSize& size, Finding& finding)
{
    const Sample& sample = input.sample();
    const auto holders = lastingHolders(sample, input.holdTimes.fit(1min));
    const QString& table = size.gauge.table;
    if (!holders.empty()) {
        finding.cause =
            say("Vacuum cannot remove its dead rows while %1 holds the xmin horizon.", describeHolder(holders.front()));
        finding.nextStep = releaseAdvice(holders.front());
        finding.evidence.emplace_back("holder", describeHolder(holders.front()));
        if (isHeldOnlyByBackups(holders))
            finding.severity = Severity::Info;
    } else if (!sample.server->autovacuumOn) {
        finding.cause = "Autovacuum is off for the server, so the space of its dead rows is never used again.";
        finding.nextStep = say("Vacuum %1 now, and set autovacuum = on for the server.", table);
    } else if (!size.notVacuumed.isEmpty()) {
        finding.cause = "Autovacuum is off for it, so the space of its dead rows is never used again.";
        finding.nextStep =
            say("Vacuum %1 now. Then run ALTER TABLE %2 RESET (autovacuum_enabled, toast.autovacuum_enabled);", table,
                size.notVacuumed);
    } else {
        return false;
    }
    if (holders.empty())
        finding.actions << "vacuum:" + table;
    return true;
}

/// A few large payloads can fill TOAST with dead chunks while the table itself has too few dead rows for an alert.
std::optional<Finding> deadToast(const RuleInput& input, const Subject& subject, const StoredSize& size)
{
    if (size.gauge.kind != GaugeKind::ToastSize || size.deadRows <= size.liveRows)
        return std::nullopt;
    constexpr qint64 chunkBytes = 2048;
    const double deadShare = static_cast<double>(size.deadRows) / static_cast<double>(size.deadRows + size.liveRows);
    const qint64 dead =
        std::min(size.deadRows * chunkBytes, qRound64(static_cast<double>(size.gauge.used.value()) * deadShare));
    const auto level = input.level(subject, megabytes(dead));
    if (!level)
        return std::nullopt;
    Finding finding{.severity = *level,
                    .summary = say("%1 takes %2, and about %3 of that is dead", nameOfPart(size.gauge),
                                   formatBytes(size.gauge.used.value()), formatBytes(dead))};
    // Otherwise the next round of autovacuum takes it.
    return blameObstacle(input, size, finding) ? std::optional(finding) : std::nullopt;
}

std::optional<Finding> steadyGrowth(const RuleInput& input, const Subject& subject, const StoredSize& size)
{
    const Gauge& gauge = size.gauge;
    const Growth& growth = gauge.growth;
    const qint64 gained = gauge.used.value() - growth.before;
    const auto level = input.level(subject, megabytes(gained));
    // A busy table grows between any two rounds of autovacuum, and by a fifth before it is due.
    const Seconds longEnough = std::max<Seconds>(30min, input.sample().server->autovacuumNap * 3);
    if (!level || !growth.isSteady || growth.watchedFor < longEnough || gained < growth.before / 4)
        return std::nullopt;

    Finding finding{.severity = *level,
                    .summary =
                        say("%1 only grows: from %2 to %3 in %4, or %5 a day", nameOfPart(gauge),
                            formatBytes(growth.before), formatBytes(gauge.used.value()),
                            formatDuration(growth.watchedFor), formatAmount(gauge, growth.perSecond.value() * 86400)),
                    .evidence = {{"live_rows_before", Count::estimate(growth.rowsBefore)}}};
    if (size.liveRows > growth.rowsBefore + growth.rowsBefore / 10 + 1000) {
        finding.severity = Severity::Info;
        finding.cause = "More rows are added than are deleted.";
        finding.nextStep =
            say("Check that finished jobs are deleted from %1, and how long they are kept.", gauge.table);
    } else if (!blameObstacle(input, size, finding)) {
        finding.cause = "The cause was not found. It holds no more rows than before, autovacuum is on, and nothing has "
                        "held the xmin horizon for long.";
        finding.nextStep =
            say("Run VACUUM (VERBOSE) %1; and read whether it can remove the dead rows. If there are few, "
                "check whether the jobs have become larger.",
                gauge.table);
        finding.actions << "vacuum:" + gauge.table;
    }
    return finding;
}

Finding defaultPartitionInUse(const StoredSize& size)
{
    return {.severity = Severity::Info,
            .summary = say("rows of %1 land in its default partition, %2", size.gauge.name, size.overflow),
            .cause = "No partition was made for them in time. None can be made for their range while they are there, "
                     "and dropping old partitions does not remove them.",
            .nextStep = "Move them into partitions of their own (with pg_partman, CALL partition_data_proc), and make "
                        "more partitions ahead.",
            .evidence = {{"default_partition", size.overflow}}};
}

Outcome judgeTableGrowth(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (const QString why = whyNotCurrent(sample.health().tableSizes, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    Outcome outcome;
    for (const StoredSize& size : sample.health().tableSizes.value()) {
        const Gauge& gauge = size.gauge;
        const Subject subject{gauge.kind == GaugeKind::ToastSize ? "TOAST of " + gauge.name : gauge.name, gauge.table};
        const TableStats* table = sample.table(gauge.table);
        if (!table)
            continue;
        if (!gauge.used.isKnown() || !table->deadTuples.isKnown() || !sample.server.isKnown()) {
            const QString why = gauge.used.isKnown() ? table->deadTuples.reason() : gauge.used.reason();
            for (const QString& name : {gauge.name, "TOAST of " + gauge.name})
                markUnknown(outcome, {name, gauge.table}, "the size and dead rows of " + gauge.name, why);
            continue;
        }
        auto finding = deadToast(input, subject, size);
        if (!finding)
            finding = steadyGrowth(input, subject, size);
        if (!finding && !size.overflow.isEmpty())
            finding = defaultPartitionInUse(size);
        if (!finding)
            continue;
        finding->subject = subject;
        finding->evidence.insert(finding->evidence.end(), {{"live_rows", Count::estimate(size.liveRows)},
                                                           {"dead_rows", Count::estimate(size.deadRows)}});
        finding->sql = evidenceSql("table_size", input, subject);
        addGaugeFacts(gauge, *finding);
        outcome.firing.push_back(std::move(*finding));
    }
    return outcome;
}

} // namespace

Rule tableGrowingRule()
{
    return {.id = "table-growing",
            .defaults = {LimitUnit::Number, {.warning = 64, .critical = 10240, .hold = 4s}},
            .measure = "MB of growth",
            .judge = judgeTableGrowth,
            .scope = RuleScope::ServerStatistics,
            .check = {"No queue table has been seen to grow for 30 min, and no TOAST keeps its dead rows."}};
}

} // namespace qs
