#include "models/stores/postgres/counting/indexplan.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/queryplan.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

namespace {

using PlanTest = std::function<bool(const DbRows&)>;

PlanTest readsOnlyWhatItCounts(const QueueTable& table, const TableSize& size)
{
    QStringList partial;
    for (const Partition& partition : table.partitions)
        partial << partition.partialIndexes;
    return [large = size.largePartitions(table), partial](const DbRows& rows) {
        const QueryPlan plan = planFromRows(rows);
        return std::none_of(plan.begin(), plan.end(), [&](const PlanNode& node) {
            // Looking for one queue's jobs among another's backlog is as long as that backlog.
            return node.sorts() || (large.contains(node.relation) && !node.filter.isEmpty() &&
                                    (!partial.contains(node.index) || node.filter.contains("qs_queue")));
        });
    };
}

/// A due time that takes a look into another table costs too much to work out for a whole backlog.
bool worksOutAges(const IndexCount& count)
{
    return !count.filter.kind.dueAt.isEmpty() &&
           (count.limit || !count.filter.kind.dueAt.contains("select", Qt::CaseInsensitive));
}

QueueStats figuresFromIndex(StateFilter::State state, const DbRow& row, Quality quality, Instant at)
{
    const auto count = [&](qint64 jobs) {
        return quality == Quality::Exact || jobs > 0 ? Count(jobs, quality, at) : Count();
    };
    const qint64 jobs = row.integer("jobs");
    if (state == StateFilter::Failed)
        return {.failed = count(jobs)};
    if (state == StateFilter::Running)
        return {.running = count(jobs),
                .stuck = count(row.integer("stuck")),
                .longestOverdue = row.seconds("longest_overdue").value_or(0s)};
    QueueStats queue{.ready = count(row.integer("ready")), .scheduled = count(jobs - row.integer("ready"))};
    if (const auto oldest = row.seconds("oldest_ready");
        oldest || (row.integer("ready") == 0 && quality == Quality::Exact))
        queue.oldestReady = {std::max(oldest.value_or(0s), Seconds()), quality, at};
    return queue;
}

} // namespace

bool couldBeIndexed(const StateFilter& filter, const Layout& layout)
{
    const bool isOtherWaiting = filter.state == StateFilter::Waiting && filter.kind != layout.waitingKinds().front();
    return !isOtherWaiting && !dependsOnMoreThanTheRow(filter.kind.where + layout.jobs.queue.text);
}

Statement IndexCount::statement(const QueueTable& table) const
{
    const Layout& layout = table.layout;
    SqlPieces pieces = rowPieces(table);
    pieces.insert({{"where", filter.kind.where},
                   {"order", walk == IndexWalk::InFetchOrder ? "ORDER BY " + layout.fetch.order.text : QString()},
                   {"limit", limit ? say("LIMIT %1", *limit) : QString()},
                   {"columns", "1"},
                   {"figures", QString()}});
    if (filter.state == StateFilter::Waiting) {
        pieces["columns"] = say("%1 IS NOT FALSE AS is_due, %2::timestamptz AS due", filter.kind.isDue,
                                worksOutAges(*this) ? filter.kind.dueAt : "NULL");
        pieces["figures"] = ", " + sqlFile("postgres/figures_indexed", {{"since", timestampAt(since)}});
    } else if (filter.state == StateFilter::Running && layout.jobs.stuckAt) {
        pieces["columns"] = layout.jobs.stuckAt.orElse({}) + "::timestamptz AS stuck_at";
        pieces["figures"] = ", " + sqlFile("postgres/figures_stuck");
    }
    return {sqlFile(walk == IndexWalk::Together ? "postgres/count_together" : "postgres/count_by_queue", pieces),
            {arrayParameter(queues)}};
}

Query<Counted> IndexCount::query(const QueueTable& table) const
{
    const bool isMovable =
        dependsOnMoreThanTheRow(filter.kind.where) ||
        (filter.state == StateFilter::Running && dependsOnMoreThanTheRow(table.layout.jobs.stuckAt.text));
    const auto parse = [count = *this, isMovable](const Reply& reply) {
        const bool together = count.walk == IndexWalk::Together;
        qint64 all = 0;
        for (const DbRow& row : reply.rows())
            all += row.integer("jobs");
        const auto qualityAt = [&](qint64 jobs) {
            return count.limit && jobs >= count.limit ? Quality::AtLeast : Quality::Exact;
        };

        Counted counted{.holdsFor = isMovable ? 0s : Seconds::max()};
        if (together)
            counted.others = figuresFromIndex(count.filter.state, DbRow::empty(), qualityAt(all), reply.at);
        for (const DbRow& row : reply.rows()) {
            const QString queue = row.name("queue");
            const qint64 jobs = row.integer("jobs");
            counted.queues[queue] =
                figuresFromIndex(count.filter.state, row, qualityAt(together ? all : jobs), reply.at);
            counted.cameDue[queue] = row.integer("came_due");
            const bool waitsUntimed =
                count.filter.state == StateFilter::Waiting && !worksOutAges(count) && jobs > row.integer("ready");
            counted.holdsFor =
                std::min({counted.holdsFor, row.seconds("next_due").value_or(waitsUntimed ? 0s : Seconds::max()),
                          row.seconds("next_stuck").value_or(Seconds::max())});
        }
        return counted;
    };
    return {{{statement(table)}, Planner::IndexesOnly}, parse};
}

Query<IndexPlan> IndexPlan::query(const QueueTable& table, const TableSize& size, const StateFilter& filter)
{
    const bool hasOrder = table.layout.fetch.order && filter.state == StateFilter::Waiting;
    std::vector<IndexCount> tried;
    const auto add = [&](IndexWalk walk, std::optional<qint64> limit) {
        if ((walk != IndexWalk::InFetchOrder || hasOrder) && (walk != IndexWalk::Together || table.layout.jobs.queue))
            tried.push_back({filter, walk, {"q"}, limit});
    };
    for (const IndexWalk walk : {IndexWalk::InFetchOrder, IndexWalk::ByQueue, IndexWalk::Together})
        add(walk, 1000);
    for (const IndexWalk walk : {IndexWalk::ByQueue, IndexWalk::InFetchOrder, IndexWalk::Together})
        add(walk, std::nullopt);

    Batch batch{.planner = Planner::IndexesOnly};
    for (const IndexCount& count : tried)
        batch.statements.push_back(explain(count.statement(table)));
    return {batch, [tried, isBounded = readsOnlyWhatItCounts(table, size)](const Reply& reply) {
                IndexPlan plan;
                for (size_t i = 0; i < tried.size(); ++i) {
                    auto& chosen = tried[i].limit ? plan.limited : plan.whole;
                    if (!chosen && isBounded(reply.rows(i)))
                        chosen = tried[i].walk;
                }
                return plan;
            }};
}

Query<std::optional<Statement>> queueNamesPlanQuery(const QueueTable& table, const TableSize& size)
{
    std::vector<Statement> tried;
    Batch batch{.planner = Planner::IndexesOnly};
    for (const QString& where : {QString("true"), table.layout.jobs.ready.orElse({})}) {
        SqlPieces pieces = rowPieces(table);
        pieces.insert({{"where", where}, {"limit", QString::number(queueLimit + 1)}});
        batch.statements.push_back(explain(tried.emplace_back(Statement{sqlFile("postgres/queue_names", pieces)})));
    }
    return {batch, [tried, isBounded = readsOnlyWhatItCounts(table, size)](const Reply& reply) {
                for (size_t i = 0; i < tried.size(); ++i) {
                    if (isBounded(reply.rows(i)))
                        return std::optional(tried[i]);
                }
                return std::optional<Statement>();
            }};
}

} // namespace qs
