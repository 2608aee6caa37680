#include "models/figures/format.h"
#include "models/figures/indexfit.h"
#include "models/stores/postgres/actions/indexsteps.h"

#include <numeric>

namespace qs {

namespace {

QString stagingName(const PartitionStats& partition)
{
    return say("queuescope_new_%1", partition.oid);
}

QString retiredName(const PartitionStats& partition)
{
    return say("queuescope_old_%1", partition.oid);
}

/// The 32-bit polynomial hash of UTF-16 units that Java's strings have, in eight hexadecimal digits.
QString nameHash(const QString& name)
{
    const quint32 hash = std::accumulate(name.begin(), name.end(), 0U,
                                         [](quint32 sum, QChar unit) { return sum * 31 + unit.unicode(); });
    return QString::number(hash, 16).rightJustified(8, '0');
}

/// Replaces a valid index by building beside it and exchanging names, so that there is always one to use.
std::vector<Step> swapSteps(const IndexSite& site, const QString& name, const QString& definition)
{
    const QString staging = stagingName(site.partition);
    const QString retired = retiredName(site.partition);
    Step dropRetired = site.drop(retired);
    dropRetired.done = false;
    return {site.build(staging, definition),
            {.title = "Swap it in for " + name,
             .sql = say("ALTER INDEX IF EXISTS %1 RENAME TO %2;\nALTER INDEX %3 RENAME TO %4", site.qualified(name),
                        retired, site.qualified(staging), quoteIdentifier(name)),
             .mode = Step::Brief},
            dropRetired};
}

void planPartition(const IndexSite& site, const QueueTable& table, const QString& shape, Plan& plan)
{
    const PartitionStats& partition = site.partition;
    QString name = fillSql(table.layout.fetch.indexName ? table.layout.fetch.indexName.text : "{partition}_fetch",
                           {{"partition", partition.bareName}, {"partition_hash", nameHash(partition.bareName)}});
    if (name.toUtf8().size() > 63 && !table.layout.fetch.indexName)
        name = say("queuescope_fetch_%1", partition.oid);
    const QString staging = stagingName(partition);
    const bool served = std::any_of(site.indexes.begin(), site.indexes.end(), [&](const IndexStats& index) {
        return index.fit == IndexFit::Serves && index.bareName != staging;
    });
    const auto add = [](std::vector<Step>& to, const std::vector<Step>& steps) {
        to.insert(to.end(), steps.begin(), steps.end());
    };

    if (site.named(retiredName(partition)))
        plan.steps.push_back(site.drop(retiredName(partition)));
    if (served) {
        if (site.named(staging))
            plan.steps.push_back(site.drop(staging));
        return;
    }
    site.addBuildCost(plan);
    if (site.hasValid(name)) {
        const QString old = site.named(name)->definition;
        if (old.startsWith("CREATE UNIQUE"))
            plan.refuse(say("%1 enforces uniqueness, so it cannot be replaced.", name));
        add(plan.steps, swapSteps(site, name, shape));
        add(plan.undoSteps, {site.drop(retiredName(partition)), site.drop(staging)});
        add(plan.undoSteps, swapSteps(site, name, old.mid(old.indexOf(" USING ") + 1)));
    } else {
        plan.steps.push_back(site.build(name, shape));
        plan.undoSteps.push_back(site.drop(name));
    }
    for (const IndexStats& index : site.indexes) {
        if (index.bareName == name || index.bareName == staging)
            continue;
        if (index.fit == IndexFit::Invalid && !index.building)
            plan.steps.push_back(site.drop(index.bareName));
        else if (index.fit == IndexFit::WrongShape)
            plan.warn("The old index stays: other statements, or the library's drift check, may rely on it.");
    }
}

void planRebuild(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    const TableStats& stats = context.stats(table);
    plan.summary = say("Give %1 the index that its fetch needs", table.name);
    plan.locks = concurrentLocks;
    plan.reversal = Reversal::Undoable;
    if (stats.wantedIndex.isEmpty())
        throw Error(say("The fetch order of %1 is not known; give its description a fetch_order.", table.name));
    requireOwnership(context, table, plan);
    requireKnownSchema(context, stats, plan);
    noteOlderSnapshots(context, plan);

    const size_t earlier = plan.undoSteps.size();
    for (const PartitionStats& partition : stats.partitions)
        planPartition({context, table, partition}, table, stats.wantedIndex, plan);
    // A later migration may have adopted the new index and dropped the old one.
    if (const auto version = stats.schema.valueOr({}).version) {
        for (size_t i = earlier; i < plan.undoSteps.size(); ++i) {
            plan.undoSteps[i].guard = say("(%1) = %2", table.layout.status.schemaVersion.text, *version);
            plan.undoSteps[i].guardFailure = "The schema has been migrated since, and may now rely on this index.";
        }
    }
}

QStringList rebuildTargets(const ActionContext& context, const ActionRequest&)
{
    return tablesWhere(context, [](const QueueTable& table, const TableStats& stats) {
        const auto indexes = stats.indexes.valueOr({});
        const bool halfDone = std::any_of(indexes.begin(), indexes.end(), [](const IndexStats& index) {
            return index.bareName.startsWith("queuescope_new_") || index.bareName.startsWith("queuescope_old_");
        });
        // One that cannot be read gets a plan that says so, not "nothing to do".
        return halfDone || !unservedPartitions(stats).empty() || (!stats.indexes.isKnown() && table.layout.fetch.order);
    });
}

} // namespace

PgAction rebuildFetchIndexAction()
{
    return {.kind = "rebuild-fetch-index", .targets = rebuildTargets, .plan = planRebuild, .converges = true};
}

} // namespace qs
