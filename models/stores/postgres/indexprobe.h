#pragma once

#include "models/stores/postgres/tally.h"

#include <QSet>

namespace qs {

/// Counts a large table's jobs through its indexes, stopping at a fixed number of rows.
/// A LIMIT bounds rows and not work, so each statement runs only if its plan shows that it skips nothing.
class IndexProbe
{
public:
    /// A scan of any partition but the large ones is cheap however it is planned.
    IndexProbe(PgConnection& connection, const QueueTable& table, QSet<QString> largePartitions);

    /// The queues that hold jobs; empty where no index can list them.
    QStringList queueNames();
    QueueFigures count(const QStringList& queues);

    /// For each queue and state.
    static constexpr int rowLimit = 20'000;

private:
    struct Counted {
        QueueFigures figures;
        /// Queues with more rows than the limit.
        QStringList capped;
    };

    std::optional<QueueFigures> countWaiting(const WaitingKind& kind, const QStringList& queues);
    void refineAges(const WaitingKind& kind, const QStringList& queues, QueueFigures& figures);
    std::optional<Counted> run(const QString& sql, const QStringList& queues);
    QString probeRows(const QString& where, const QString& order) const;
    bool isBounded(const Statement& statement);

    PgConnection& m_connection;
    const QueueTable& m_table;
    QSet<QString> m_largePartitions;
    QSet<QString> m_partialIndexes;
    int m_limit = rowLimit;
};

} // namespace qs
