#pragma once

#include "models/stores/postgres/tablesize.h"
#include "models/stores/postgres/tally.h"

#include <QSet>

#include <functional>

namespace qs {

/// The rows in one state.
struct JobFilter {
    QString name;
    QString where;
};

/// Counts a large table's jobs through its indexes, stopping at a fixed number of rows.
/// A LIMIT bounds rows and not work, so each statement runs only if its plan shows that it skips nothing.
class IndexProbe
{
public:
    IndexProbe(PgConnection& connection, const QueueTable& table, const TableSize& size);

    /// The queues that hold jobs; empty where no index can list them.
    QStringList queueNames();
    /// Reads at most that many rows of each queue and state, and fewer where there are many queues.
    QueueFigures count(const QStringList& queues, int rowLimit);
    /// The states that no index serves, and that a partial index could.
    std::vector<JobFilter> unindexedStates();

    static constexpr int shallowLimit = 200;
    static constexpr int deepLimit = 20'000;

private:
    struct Counted {
        QueueFigures figures;
        /// Queues with more rows than the limit.
        QStringList capped;
    };

    std::optional<QueueFigures> countWaiting(const WaitingKind& kind, const QStringList& queues);
    /// Returns whether an index served it.
    bool findOldest(const WaitingKind& kind, const QStringList& queues, QueueFigures& figures);
    void refineAges(const WaitingKind& kind, const QStringList& queues, QueueFigures& figures);
    /// Tallies each queue's first rows or, where no index leads with the queue, the first rows of all together.
    std::optional<Counted> probe(const std::function<QString(const QString&)>& tally, const QString& where,
                                 const QString& order, const QStringList& queues);
    std::optional<Counted> run(const QString& sql, const QStringList& queues, bool shared = false);
    QString probeRows(const QString& where, const QString& order, bool shared) const;
    int sharedLimit() const { return std::min(m_limit * 10, deepLimit); }
    bool isBounded(const Statement& statement);

    PgConnection& m_connection;
    const QueueTable& m_table;
    QSet<QString> m_largePartitions;
    QSet<QString> m_partialIndexes;
    int m_limit = shallowLimit;
};

} // namespace qs
