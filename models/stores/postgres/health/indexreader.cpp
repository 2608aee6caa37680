#include "models/stores/postgres/health/indexreader.h"

#include "models/figures/format.h"
#include "models/stores/postgres/queryplan.h"
#include "models/stores/sql/indexshape.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

bool isContradiction(const DbRows& rows)
{
    const QueryPlan plan = planFromRows(rows);
    return std::all_of(plan.begin(), plan.end(), [](const PlanNode& node) { return node.relation.isEmpty(); });
}

/// Asks the planner, whose reasoning decides whether the index gets used: it runs no scan for a contradiction.
Query<PredicateProofs> proofQuery(const QueueTable& table, const QStringList& predicates)
{
    const auto both = [&](const QString& a, const QString& b) {
        return explain({say("SELECT FROM %1 WHERE (%2) AND (%3)", table.name, a, b)});
    };
    Batch batch;
    for (const QString& predicate : predicates) {
        batch.statements.push_back(both(table.layout.jobs.ready.orElse({}), "NOT (" + predicate + ")"));
        batch.statements.push_back(both(predicate, table.layout.jobs.finished.orElse("false")));
    }
    return {
        batch, [predicates](const Reply& reply) {
            PredicateProofs proofs;
            for (qsizetype i = 0; i < predicates.size(); ++i)
                proofs[predicates[i]] = {isContradiction(reply.rows(2 * i)), isContradiction(reply.rows(2 * i + 1))};
            return proofs;
        }};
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

std::vector<IndexStats> indexesFromRows(const DbRows& rows, const Layout& layout, const PredicateProofs& proofs)
{
    const auto wanted = WantedIndex::of(layout);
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

} // namespace

void IndexReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    // A partition that the last answer does not cover would look as if it had no index.
    if (std::exchange(m_partitions, table.partitionIds()) != table.partitionIds()) {
        m_rows.forget();
        m_indexes = decltype(m_indexes)::unavailable(notReadReason.toString());
    }
    m_rows.offer(
        round, changes, [&table] { return rowsQuery(table.aboutPartitions("postgres/indexes")); },
        [this](const DbRows& rows, const Reply& reply) {
            m_isJudged = false;
            if (std::any_of(rows.begin(), rows.end(), [](const DbRow& row) { return row.flag("building"); }))
                m_rows.expireAt(reply.at);
        });
    if (m_isJudged || !m_rows.answer().isKnown())
        return;

    QStringList unproved;
    for (const DbRow& row : table.layout.fetch.order ? m_rows.answer().value() : DbRows()) {
        if (!row.isNull("predicate") && !m_known.contains(row.text("predicate")))
            unproved << row.text("predicate");
    }
    unproved.removeDuplicates();
    if (unproved.isEmpty()) {
        m_indexes =
            Reading<std::vector<IndexStats>>::exact(indexesFromRows(m_rows.answer().value(), table.layout, m_known));
        m_isJudged = true;
        return;
    }
    m_proofs.offer(
        round, changes.withoutProof(), [&table, unproved] { return proofQuery(table, unproved); },
        [this](const PredicateProofs& proofs, const Reply&) { m_known.insert(proofs); });
}

Reading<std::vector<IndexStats>> IndexReader::indexes() const
{
    if (const QString why = failure(); !why.isEmpty())
        return Reading<std::vector<IndexStats>>::unavailable(why);
    return m_indexes.isKnown() ? decltype(m_indexes)(m_indexes.value(), Quality::Exact, m_rows.trueAt()) : m_indexes;
}

} // namespace qs
