#pragma once

#include "models/stores/postgres/discovery.h"

#include <map>

namespace qs {

/// Queues that one table may show; the deepest are kept.
constexpr int queueLimit = 2000;

/// Figures by the value of the queue column.
using QueueFigures = std::map<QString, QueueStats>;

/// The pieces that every statement about this table's rows may use.
SqlPieces rowPieces(const QueueTable& table);

/// The condition for a ready job of any kind.
QString readyCondition(const Layout& layout);

/// Counts every state over these rows. For a sample, it lists the stripe of each ready row too.
QString tallyEverything(const QueueTable& table, const QString& rows, const QString& stripe = "NULL::int");
/// Counts rows that all wait in this way, touching no column but those of its due time.
QString tallyWaiting(const QueueTable& table, const WaitingKind& kind, const QString& rows);
/// Counts rows that are all running or all failed.
QString tallyTaken(const QueueTable& table, Part state, const QString& rows);

/// The figures in a tally row. With no row, the queue has no jobs.
QueueStats figuresFromTally(const Layout& layout, const DbRow* row, Quality quality, Instant at = clockNow());

/// Keeps the more trustworthy of each figure.
void mergeFigures(QueueStats& into, const QueueStats& other);

/// Gives each figure that is still unknown its reason.
void explainUnknowns(QueueStats& queue, const Layout& layout, const QString& why);

} // namespace qs
