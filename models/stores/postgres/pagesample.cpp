#include "models/stores/postgres/pagesample.h"

#include "models/sample/format.h"

#include <QJsonArray>

#include <set>

namespace qs {

/// The relative standard error of a count. Rows scattered over every page vary as a Poisson count does. Rows that
/// lie in runs of pages vary by about one page for each run.
static double samplingError(const QJsonArray& stripeOfEachRow)
{
    std::set<qint64> stripes;
    for (const auto& stripe : stripeOfEachRow)
        stripes.insert(stripe.toInteger());
    const auto runs =
        std::count_if(stripes.begin(), stripes.end(), [&](qint64 stripe) { return !stripes.contains(stripe - 1); });
    const auto hit = static_cast<double>(stripes.size());
    return std::sqrt(static_cast<double>(runs) / (hit * hit) + 1 / static_cast<double>(stripeOfEachRow.size()));
}

QueueFigures samplePages(PgConnection& connection, const QueueTable& table, const TableSize& size, qint64 pages)
{
    // A plain random sample needs more pages than a striped one for the same error.
    const bool striped = connection.serverVersion() >= 140000;
    const qint64 wanted = striped ? pages : mostSampledPages;
    const qint64 largestPartitionPages = size.largestPartitionPages;
    const qint64 stride = std::max<qint64>(1, (largestPartitionPages + wanted - 1) / wanted);
    SqlPieces pieces = rowPieces(table);
    pieces.insert(
        {{"stride", QString::number(stride)}, {"stripes", QString::number(largestPartitionPages / stride + 1)}});
    // Finished rows are most of a table, and are dropped before the tally works on them.
    QStringList unfinished{pieces["running"], pieces["failed"]};
    for (const WaitingKind& kind : table.layout.waitingKinds())
        unfinished << "(" + kind.where + ")";
    const QString rows =
        say("%1 WHERE (%2) IS TRUE", sqlFile(striped ? "postgres/rows_sample_14" : "postgres/rows_sample_13", pieces),
            unfinished.join(" OR "));

    const QString stripe = say(striped ? "qs_page / %1" : "(ctid::text::point)[0]::bigint / %1", stride);

    QueueFigures figures;
    for (const DbRow& row :
         connection.read({tallyEverything(table, rows, stripe)}, striped ? Planner::IndexesOnly : Planner::Free)) {
        const QueueStats seen = figuresFromTally(table.layout, &row, Quality::AtLeast);
        const auto scaled = [&](const Count& count) {
            constexpr qint64 enoughRows = 500;
            if (count.ifKnown().value_or(0) == 0)
                return Count();
            return count.value() >= enoughRows ? Count::estimate(count.value() * stride) : count;
        };
        const bool isSure = seen.ready.value() == 0 || samplingError(row.json("ready_stripes").toArray()) <= 0.04;
        figures[row.text("queue")] = {.ready = isSure ? scaled(seen.ready) : seen.ready,
                                      .scheduled = scaled(seen.scheduled),
                                      .running = scaled(seen.running),
                                      .failed = scaled(seen.failed),
                                      .oldestReady = seen.ready.value() > 0 ? seen.oldestReady : Age(),
                                      .stuck = scaled(seen.stuck),
                                      .longestOverdue = seen.longestOverdue,
                                      .expiring = scaled(seen.expiring),
                                      .firstExpiry = seen.firstExpiry};
    }
    return figures;
}

} // namespace qs
