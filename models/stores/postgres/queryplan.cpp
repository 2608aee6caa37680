#include "models/stores/postgres/queryplan.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

void flattenPlan(const QJsonObject& node, int depth, QueryPlan& plan)
{
    plan.push_back({node["Node Type"].toString(), node["Relation Name"].toString(), node["Index Name"].toString(),
                    node["Filter"].toString(), node["Plan Rows"].toDouble(), depth});
    // Some servers still plan the scans under a filter that is never true. They never run.
    if (node["One-Time Filter"] == "false")
        return;
    for (const auto& child : node["Plans"].toArray())
        flattenPlan(child.toObject(), depth + 1, plan);
}

} // namespace

QString planText(const QueryPlan& plan)
{
    QStringList lines;
    for (const PlanNode& node : plan) {
        lines << QString(node.depth * qsizetype(2), ' ') + node.type +
                     (node.index.isEmpty() ? "" : " using " + node.index) +
                     (node.relation.isEmpty() ? "" : " on " + node.relation) +
                     QString(" (rows=%1)").arg(node.rows, 0, 'f', 0);
    }
    return lines.join('\n');
}

Statement explain(const Statement& statement)
{
    return {"EXPLAIN (FORMAT JSON) " + statement.sql, statement.parameters};
}

QueryPlan planFromRows(const DbRows& rows)
{
    QueryPlan plan;
    if (!rows.empty())
        flattenPlan(rows[0].json("QUERY PLAN")[0]["Plan"].toObject(), 0, plan);
    return plan;
}

} // namespace qs
