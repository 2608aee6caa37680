#pragma once

#include "models/stores/batch.h"

#include <vector>

namespace qs {

/// One step of a plain EXPLAIN.
struct PlanNode {
    QString type;
    QString relation;
    QString index;
    QString filter;
    double rows = 0;
    int depth = 0;

    bool sorts() const { return type == u"Sort"; }
};

/// Parents before their children.
using QueryPlan = std::vector<PlanNode>;

/// The statement that plans this one without running it.
Statement explain(const Statement& statement);
QueryPlan planFromRows(const DbRows& rows);
/// One indented line for each step.
QString planText(const QueryPlan& plan);

} // namespace qs
