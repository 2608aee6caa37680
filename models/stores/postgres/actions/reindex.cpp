#include "models/figures/format.h"
#include "models/stores/postgres/actions/indexsteps.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// REINDEX CONCURRENTLY works through a copy, and one that is interrupted leaves the copy or the original INVALID.
bool isReindexLeftover(const IndexStats& index)
{
    static const QRegularExpression suffix(R"(_cc(new|old)\d*$)");
    return !index.valid && !index.building && index.bareName.contains(suffix);
}

bool needsReindex(const IndexStats& index)
{
    return index.isBloated() || (!index.valid && !index.building);
}

void planReindex(const ActionContext& context, const QString& target, Plan& plan)
{
    plan.summary = "Rebuild index " + target;
    plan.locks = concurrentLocks;
    const auto isTarget = [&](const IndexStats& index) { return index.name == target || index.bareName == target; };
    for (const QueueTable& table : context.tables) {
        for (const PartitionStats& partition :
             context.stats(table).indexes.isKnown() ? context.stats(table).partitions : std::vector<PartitionStats>()) {
            const IndexSite site(context, table, partition);
            const auto index = std::find_if(site.indexes.begin(), site.indexes.end(), isTarget);
            if (index == site.indexes.end())
                continue;
            requireOwnership(context, table, plan);
            noteOlderSnapshots(context, plan);
            for (const IndexStats& other : site.indexes) {
                const Step drop = site.drop(other.bareName);
                if (isReindexLeftover(other) && std::none_of(plan.steps.begin(), plan.steps.end(),
                                                             [&](auto& step) { return step.sql == drop.sql; }))
                    plan.steps.push_back(drop);
            }
            if (!isReindexLeftover(*index)) {
                plan.steps.push_back({.title = "Rebuild " + index->bareName,
                                      .sql = "REINDEX INDEX CONCURRENTLY " + index->name,
                                      .done = !needsReindex(*index),
                                      .rebuilds = index->name});
                site.addBuildCost(plan);
            }
            return;
        }
    }
    throw Error(say("%1 is not an index of a queue table that can be read.", target));
}

QStringList reindexTargets(const ActionContext& context, const ActionRequest&)
{
    QStringList names;
    for (const TableStats& table : context.sample.tables) {
        for (const IndexStats& index : table.indexes.valueOr({})) {
            if (needsReindex(index))
                names << index.name;
        }
    }
    return names;
}

} // namespace

PgAction reindexAction()
{
    return {.kind = "reindex", .targets = reindexTargets, .plan = planReindex};
}

} // namespace qs
