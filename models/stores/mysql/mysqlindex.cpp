#include "models/stores/mysql/mysqlindex.h"

#include "models/figures/format.h"
#include "models/figures/indexfit.h"
#include "models/plans/journal.h"
#include "models/stores/mysql/fetchreader.h"

namespace qs {

static void noteOnlineChange(const Sample& sample, const QString& table, Plan& plan)
{
    plan.tables << table;
    plan.reversal = Reversal::Undoable;
    plan.locks = "A metadata lock as it starts and as it ends. Workers can wait up to 1 s for each; after that it "
                 "gives up and tries again.";
    for (const Session& session : sample.health().sessions.valueOr({})) {
        if (session.transactionAge > 5s)
            plan.warn(say("It cannot start while %1 has the table in its transaction.", describeSession(session)));
    }
    plan.pass("The server refuses it unless it can be done while workers go on writing.");
}

void planMySqlIndex(const Sample& sample, const QueueTable& table, SqlLink& link, Plan& plan)
{
    const QString& target = table.name;
    const TableStats& stats = *sample.table(target);
    const auto wanted = wantedOnMySql(table);
    if (!wanted)
        throw Error(say("It is not known which index the fetch of %1 needs.", target));
    if (!stats.indexes.isKnown())
        throw Error(say("The indexes of %1 cannot be seen: %2.", target,
                        stats.isLocked ? stats.error : stats.indexes.reason()));
    // The library's own name lets its migration find the work done.
    QString name = fillSql(table.layout.fetch.indexName.text, {{"partition", table.bareName}});
    if (name.isEmpty() || name.size() > 64 || std::ranges::count(stats.indexes.value(), name, &IndexStats::name) > 0)
        name = table.bareName.left(47) + "_queuescope_fetch";
    QStringList keys;
    for (const IndexKey& key : wanted->keys)
        keys << link.identifier(key.column) + (key.descending ? " DESC" : "");
    const auto online = [&](const QString& change) {
        return say("ALTER TABLE %1 %2, ALGORITHM=INPLACE, LOCK=NONE", table.reference, change);
    };
    plan.summary = say("Build the fetch index of %1", target);
    plan.steps.push_back({.title = "Build " + name,
                          .sql = online(say("ADD INDEX %1 (%2)", link.identifier(name), keys.join(", "))),
                          .done = !lacksFetchIndex(stats)});
    if (!plan.steps.back().done)
        plan.undoSteps.push_back({.title = "Drop " + name,
                                  .sql = online("DROP INDEX " + link.identifier(name)),
                                  .builds = name,
                                  .table = target});
    const TextRows size = link.queryFile("job_table_size", {{"table", link.literal(target)}, {"id", "''"}});
    const qint64 rows = size.empty() ? 0 : size.front().at(1).toLongLong();
    plan.expectedTime += Seconds(static_cast<double>(rows) / 200'000);
    plan.diskBytes += rows * 40;
    noteOnlineChange(sample, target, plan);
}

void planMySqlIndexUndo(const Sample& sample, Plan& plan)
{
    const ActionId& id = plan.request.id;
    plan.summary = "Undo " + id.toString();
    bool hasRun = false;
    for (const JournalEntry& entry : Journal().read(sample.server.valueOr({}).identity)) {
        for (const Step& step : ActionId::parse(entry.action).kind == id.kind ? entry.undoSteps : std::vector<Step>()) {
            if (!id.target.isEmpty() && id.target != step.table)
                continue;
            hasRun = true;
            const TableStats* stats = sample.table(step.table);
            if (!stats || !stats->indexes.isKnown())
                throw Error(say("The indexes of %1 cannot be seen.", step.table));
            if (std::ranges::count(stats->indexes.value(), step.builds, &IndexStats::name) > 0 &&
                std::ranges::count(plan.steps, step.sql, &Step::sql) == 0) {
                plan.steps.push_back(step);
                noteOnlineChange(sample, step.table, plan);
            }
        }
    }
    if (!hasRun)
        plan.refuse(say("The journal has no run of %1 on this database that can be undone.", id.kind));
}

} // namespace qs
