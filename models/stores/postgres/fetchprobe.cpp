#include "models/stores/postgres/fetchprobe.h"

#include "models/sample/format.h"
#include "models/stores/postgres/indexshape.h"
#include "models/stores/postgres/queryplan.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

struct PredicateProof {
    /// Every row that the fetch wants is in the index.
    bool coversFetch = true;
    bool skipsFinished = false;
};

/// Asks the planner, whose reasoning decides whether the index gets used: it runs no scan for a contradiction.
QHash<QString, PredicateProof> provePredicates(PgConnection& connection, const QueueTable& table,
                                               const QStringList& predicates)
{
    const auto both = [&](const QString& a, const QString& b) {
        return explain({say("SELECT FROM %1 WHERE (%2) AND (%3)", table.name, a, b)});
    };
    const auto isContradiction = [](const Answer& answer) {
        const QueryPlan plan = planFromRows(answer.get());
        // Some servers still plan the scans, under a filter that is never true.
        std::optional<int> emptyAt;
        for (const PlanNode& node : plan) {
            if (emptyAt && node.depth > *emptyAt)
                continue;
            if (!node.relation.isEmpty())
                return false;
            emptyAt = node.isEmpty ? std::optional(node.depth) : std::nullopt;
        }
        return true;
    };
    std::vector<Statement> statements;
    for (const QString& predicate : predicates) {
        statements.push_back(both(table.layout.expression(Part::Ready, {}), "NOT (" + predicate + ")"));
        statements.push_back(both(predicate, table.layout.expression(Part::Finished, "false")));
    }
    const auto answers = connection.readAll(statements);
    QHash<QString, PredicateProof> proofs;
    for (qsizetype i = 0; i < predicates.size(); ++i)
        proofs[predicates[i]] = {isContradiction(answers[2 * i]), isContradiction(answers[2 * i + 1])};
    return proofs;
}

IndexKeys keysFromRow(const DbRow& row)
{
    IndexKeys keys;
    for (const auto& key : row.json("keys").toArray()) {
        const int options = key.toObject()["options"].toInt();
        keys.push_back({key.toObject()["column"].toString(), (options & 1) != 0, (options & 2) != 0});
    }
    return keys;
}

IndexFit fitOf(const DbRow& row, const WantedIndex& wanted, PredicateProof proof)
{
    const IndexKeys keys = keysFromRow(row);
    if (row.flag("btree") && proof.coversFetch && wanted.isServedBy(keys, proof.skipsFinished))
        return row.flag("valid") ? IndexFit::Serves : IndexFit::Invalid;
    const bool sharesOrder = std::any_of(
        keys.begin(), keys.end(), [&](const IndexKey& key) { return key.column == wanted.order.front().column; });
    return sharesOrder || (proof.coversFetch && !row.isNull("predicate")) ? IndexFit::WrongShape : IndexFit::Unrelated;
}

} // namespace

std::vector<IndexStats> readIndexes(PgConnection& connection, const QueueTable& table)
{
    const DbRows rows = connection.read(table.aboutPartitions("postgres/indexes"));
    const auto wanted = WantedIndex::of(table.layout);
    QStringList predicates;
    for (const DbRow& row : rows) {
        if (wanted && !row.isNull("predicate") && !predicates.contains(row.text("predicate")))
            predicates << row.text("predicate");
    }
    const auto proofs = provePredicates(connection, table, predicates);

    std::vector<IndexStats> indexes;
    for (const DbRow& row : rows) {
        indexes.push_back(
            {.partition = static_cast<RelationId>(row.integer("partition")),
             .name = row.text("name"),
             .bareName = row.text("relname"),
             .shape = shapeText(keysFromRow(row), row.text("predicate")),
             .definition = row.text("definition"),
             .fit = wanted ? fitOf(row, *wanted, proofs.value(row.text("predicate"))) : IndexFit::Unrelated,
             .valid = row.flag("valid"),
             .building = row.flag("building"),
             .bytes = row.integer("bytes"),
             .expectedBytes = row.maybeInteger("expected_bytes"),
             .scans = row.integer("scans")});
    }
    return indexes;
}

QString fetchStatement(const QueueTable& table, const QString& queue, const QString& order)
{
    const WaitingKind kind = table.layout.waitingKinds().front();
    // Where a library's index has no queue in it, its workers take from all queues at once.
    const bool byQueue =
        !table.layout.has(Part::IndexKeys) || WantedIndex::of(table.layout).value_or(WantedIndex()).needsQueue;
    return say("SELECT ctid FROM %1 WHERE %2 AND %3 AND (%4) ORDER BY %5 LIMIT 1", table.name,
               byQueue ? table.inQueue(queue) : "true", kind.where, kind.isDue, order);
}

FetchCost measureFetch(PgConnection& connection, const QueueTable& table, const QString& sql, Seconds limit)
{
    const Statement reads = table.readCounter(connection);
    const Statement clock{sqlFile("postgres/transaction_cost")};
    const Statement stopAtLimit{say("SET LOCAL statement_timeout = %1", toMilliseconds(limit).count())};
    // Planning touches the indexes too. The second EXPLAIN shows by how much, which is then left out.
    enum { Planned, AtStart, PlannedAgain, AfterPlanning, Limited, ClockBefore, Ran, ClockAfter, AfterRunning };
    const auto answers =
        connection.readAll({explain({sql}), reads, explain({sql}), reads, stopAtLimit, clock, {sql}, clock, reads});

    const QueryPlan plan = planFromRows(answers[Planned].get());
    FetchCost cost{.sql = sql, .plan = planText(plan)};
    for (const PlanNode& node : plan) {
        cost.sorts = cost.sorts || node.sorts();
        if (!node.relation.isEmpty()) {
            cost.partitions << node.relation;
            cost.estimatedRows += node.rows;
        }
    }
    if (const auto& error = answers[Ran].error; error && error->isCancelled()) {
        cost.timedOut = true;
        cost.time = limit;
        return cost;
    }
    answers[Ran].get();
    const auto grown = [&](size_t before, size_t after, const char* column) {
        return answers[after].get().at(0).number(column).value_or(0) -
               answers[before].get().at(0).number(column).value_or(0);
    };
    const auto executed = [&](const char* column) {
        return static_cast<qint64>(
            std::max(0.0, grown(AfterPlanning, AfterRunning, column) - grown(AtStart, AfterPlanning, column)));
    };
    cost.rowsRead = executed("rows");
    cost.buffers = executed("buffers");
    cost.time = Seconds(grown(ClockBefore, ClockAfter, "seconds"));
    return cost;
}

} // namespace qs
