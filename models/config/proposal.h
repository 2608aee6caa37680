#pragma once

#include "models/figures/units.h"

#include <QMap>

namespace qs {

struct ColumnFacts {
    QString name;
    /// Quoted where SQL needs it.
    QString sql;
    QString type;
    bool nullable = true;
    /// Of a status column, as SQL literals by their text: an enum's labels, or values that were seen.
    QMap<QString, QString> values;
};

/// A first description of a table, for the user to correct. The values are those of a [[system]].
struct Proposal {
    QString name;
    QString table;
    qint64 rows = 0;
    /// By key: ready, running, failed, due_at, queue and fetch_order. An empty one is left out.
    QMap<QString, QString> expressions;

    /// The keys and values to write, for one source.
    QList<std::pair<QString, QString>> toToml(const QString& source) const;
};

/// The column whose values would improve a proposal; null if there is none.
ColumnFacts* statusColumn(std::vector<ColumnFacts>& columns);
/// Empty unless the table looks like a queue or an outbox.
std::optional<Proposal> propose(const QString& bareName, std::vector<ColumnFacts> columns);

} // namespace qs
