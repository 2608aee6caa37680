#include "models/stores/postgres/actions/indexsteps.h"

#include "models/figures/format.h"

namespace qs {

const char* const concurrentLocks =
    "SHARE UPDATE EXCLUSIVE on each table in turn, which blocks no reader and no writer.";

IndexSite::IndexSite(const ActionContext& context, const QueueTable& table, const PartitionStats& onPartition)
    : partition(onPartition)
{
    const auto& all = context.stats(table).indexes;
    if (!all.isKnown())
        throw Error(say("The indexes of %1 cannot be read: %2.", table.name, all.reason()));
    std::copy_if(all->begin(), all->end(), std::back_inserter(indexes),
                 [&](auto& index) { return index.partition == partition.oid; });
}

const IndexStats* IndexSite::named(const QString& bareName) const
{
    // The server cuts a name at 63 bytes.
    const QString stored = QString::fromUtf8(bareName.toUtf8().left(63)).remove(QChar::ReplacementCharacter);
    const auto found =
        std::find_if(indexes.begin(), indexes.end(), [&](auto& index) { return index.bareName == stored; });
    return found == indexes.end() ? nullptr : &*found;
}

QString IndexSite::qualified(const QString& bareName) const
{
    return partition.schema + '.' + quoteIdentifier(bareName);
}

Step IndexSite::build(const QString& bareName, const QString& definition) const
{
    return {.title = "Build " + bareName,
            .sql = say("CREATE INDEX CONCURRENTLY IF NOT EXISTS %1 ON %2 %3", quoteIdentifier(bareName), partition.name,
                       definition),
            .done = hasValid(bareName),
            .builds = qualified(bareName)};
}

Step IndexSite::drop(const QString& bareName) const
{
    return {.title = "Drop " + bareName,
            .sql = "DROP INDEX CONCURRENTLY IF EXISTS " + qualified(bareName),
            .done = !named(bareName)};
}

void IndexSite::addBuildCost(Plan& plan) const
{
    // Two passes over the table at roughly a million rows a second each, and at most every row in the index.
    const qint64 rows = partition.liveTuples + partition.deadTuples;
    plan.expectedTime += 20ms + Seconds(static_cast<double>(rows) * 2e-6);
    plan.diskBytes += 16'384 + rows * 60;
}

QString isValidIndex(const QString& name)
{
    return say("EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass(%1) AND indisvalid)", quoteLiteral(name));
}

} // namespace qs
