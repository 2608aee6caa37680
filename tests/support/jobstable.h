#pragma once

#include "tests/support/otherstores.h"

#include <QMap>

namespace qs::test {

/// Oban's or River's table of jobs on MySQL or SQLite, written as its library would. Its queue is `emails`.
struct JobsTable {
    /// The name of a layout, such as "oban-mysql". The options are for MySQL.
    explicit JobsTable(const QString& layout, const QStringList& serverOptions = {});

    bool isOban() const { return system == u"oban"; }
    /// The store's expression for a time this far from now.
    QString time(Seconds shift) const;
    /// Jobs that came due at that time. `more` has other columns' values.
    void add(int jobs, const QString& state, Seconds due, QMap<QString, QString> more = {});
    void addFinished(int jobs, Seconds due, Seconds started, Seconds ended, QMap<QString, QString> more = {});

    QString system;
    AnyStore store;
};

} // namespace qs::test
