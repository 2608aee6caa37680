#pragma once

#include "tests/support/database.h"
#include "tests/support/watch.h"

#include <QTest>

#include <set>

namespace qs::test {

/// A row for the oldest and one for the newest PostgreSQL, in the column `major`.
inline void addOldestAndNewestRows()
{
    QTest::addColumn<int>("major");
    for (const int major : std::set{installedServers().firstKey(), newestMajor()})
        QTest::addRow("pg%d", major) << major;
}

/// Lets time pass for the monitor alone, and polls.
inline void pollAfter(Watch& watch, Seconds span)
{
    watch.clock().advance(span);
    watch.poll();
}

/// Polls as if for longer than any alert's hold.
inline void outlastHolds(Watch& watch)
{
    for (int i = 0; i < 3; ++i)
        pollAfter(watch, 10s);
}

/// The rule's alert as it stands after that. Throws if it never fires, or if its SQL shows nothing.
inline Alert shownAlert(Watch& watch, Stage& db, const QString& rule)
{
    outlastHolds(watch);
    const Alert alert = watch.awaitAlert(rule);
    if (db.run(alert.finding.sql).empty())
        throw Error("shows nothing: " + alert.finding.sql);
    return alert;
}

} // namespace qs::test
