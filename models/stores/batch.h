#pragma once

#include "models/stores/result.h"

#include <functional>

namespace qs {

struct Statement {
    QString sql;
    /// PostgreSQL's $1, $2…, or the arguments of a Redis command.
    QStringList parameters;
};

enum class Planner {
    Free,
    /// Steers PostgreSQL away from sequential scans, bitmaps and sorts, which a LIMIT does not bound.
    IndexesOnly,
};

/// The longest that a watching statement may run.
constexpr Seconds statementTimeLimit = 1500ms;

/// Statements that share their locks and their fate: a failure costs the rest of the batch, and no other batch.
struct Batch {
    std::vector<Statement> statements;
    Planner planner = Planner::Free;
    /// For each statement.
    Seconds timeLimit = statementTimeLimit;
    /// Before PostgreSQL 15 such a batch sleeps until the collector answers, which is no cost to the server.
    bool readsStatistics = false;
};

struct Reply {
    /// One for each statement. Those behind one that failed carry its error.
    std::vector<Answer> answers;
    /// The server's time, planning included.
    Seconds cost{};
    /// When it began, in seconds since 1970 by the server's clock; 0 if it failed.
    double serverTime = 0;
    /// The same moment by ours.
    Instant at;

    /// Throws the statement's error if it had one.
    const DbRows& rows(size_t statement = 0) const { return answers.at(statement).get(); }
};

/// What to ask, and how to understand the reply. The parser may throw an SqlError.
template <typename T>
struct Query {
    Batch batch;
    std::function<T(const Reply&)> parse;
};

/// A query for the rows of one statement.
inline Query<DbRows> rowsQuery(Statement statement, Planner planner = Planner::Free)
{
    return {{{std::move(statement)}, planner}, [](const Reply& reply) { return reply.rows(); }};
}

} // namespace qs
