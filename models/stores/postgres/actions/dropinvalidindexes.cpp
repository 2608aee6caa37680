#include "models/figures/format.h"
#include "models/stores/postgres/actions/indexsteps.h"

namespace qs {

namespace {

void planIndexDrop(const ActionContext& context, const InvalidIndex& index, Plan& plan)
{
    if (index.isInUse)
        return plan.warn(say("%1 is left alone: a session may be building or dropping it now.", index.name));
    const DbRows rows = context.connection.read({sqlFile("actions/index_facts"), {index.name}});
    if (rows.empty())
        return;
    const DbRow& facts = rows.front();
    const QString drop = "DROP INDEX CONCURRENTLY IF EXISTS " + index.name;
    if (facts.flag("is_needed"))
        return plan.warn(say("%1 is left alone: a constraint or a partitioned index needs it. Rebuild it with the "
                             "reindex action.",
                             index.name));
    if (!facts.flag("may_drop")) {
        plan.warn(say("%1 is left alone: this role may not drop it. A superuser can run %2;", index.name, drop));
        return;
    }
    if (!index.isCopy) {
        // A copy leaves the original behind. This one leaves nothing but its definition.
        plan.reversal = Reversal::Irreversible;
        plan.leftToYou << say("If %1 is still wanted, build it again, concurrently: %2;", index.name,
                              facts.text("definition"));
        if (facts.flag("enforces_uniqueness"))
            plan.warn(say("%1 still rejects duplicates. Once it is dropped, nothing does.", index.name));
    }
    plan.steps.push_back({.title = "Drop " + index.name,
                          .sql = drop,
                          .guard = sqlFile("actions/index_is_abandoned", {{"oid", facts.text("oid")}}),
                          .guardFailure = say("%1 is valid or being built now, so it stays.", index.name)});
}

void planInvalidIndexDrops(const ActionContext& context, const QString& target, Plan& plan)
{
    const QueueTable& table = context.table(target);
    plan.summary = "Drop the INVALID indexes of " + table.name;
    plan.locks = concurrentLocks;
    const auto& invalid = context.sample.health().invalidIndexes;
    if (!invalid.isKnown())
        throw Error(say("The indexes cannot be read: %1.", invalid.reason()));
    requireOwnership(context, table, plan);
    const size_t before = plan.steps.size();
    for (const InvalidIndex& index : invalid.value()) {
        if (index.table == table.name)
            planIndexDrop(context, index, plan);
    }
    if (plan.steps.size() > before)
        plan.pass("Each drop waits for the open transactions that use the table, and holds none of them up.");
}

QStringList tablesWithInvalidIndexes(const ActionContext& context, const ActionRequest&)
{
    QStringList names;
    for (const InvalidIndex& index : context.sample.health().invalidIndexes.valueOr({})) {
        if (!index.isInUse && !names.contains(index.table))
            names << index.table;
    }
    return names;
}

} // namespace

PgAction dropInvalidIndexesAction()
{
    return {.kind = "drop-invalid-indexes", .targets = tablesWithInvalidIndexes, .plan = planInvalidIndexDrops};
}

} // namespace qs
