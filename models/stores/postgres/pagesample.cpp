#include "models/stores/postgres/pagesample.h"

namespace qs {

QueueFigures samplePages(PgConnection& connection, const QueueTable& table, qint64 largestPartitionPages)
{
    // A plain random sample needs more pages than a striped one for the same error.
    const bool striped = connection.serverVersion() >= 140000;
    const qint64 wanted = striped ? 600 : 4000;
    const qint64 stride = std::max<qint64>(1, (largestPartitionPages + wanted - 1) / wanted);
    SqlPieces pieces = rowPieces(table);
    pieces.insert(
        {{"stride", QString::number(stride)}, {"stripes", QString::number(largestPartitionPages / stride + 1)}});
    const QString rows = sqlFile(striped ? "postgres/rows_sample_14" : "postgres/rows_sample_13", pieces);

    QueueFigures figures;
    for (const PgRow& row :
         connection.read({tallyEverything(table, rows)}, striped ? Planner::IndexesOnly : Planner::Free)) {
        const QueueStats seen = figuresFromTally(table.layout, &row, Quality::AtLeast);
        const auto scaled = [&](const Count& count) {
            constexpr qint64 enoughRows = 500;
            if (count.valueOr(0) == 0)
                return Count();
            return count.value() >= enoughRows ? Count::estimate(count.value() * stride) : count;
        };
        figures[row.text("queue")] = {.ready = scaled(seen.ready),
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
