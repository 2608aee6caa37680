#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Reads how long a table's jobs wait and run. No library indexes those times, so a large table is read in part.
class TimesReader
{
public:
    struct OfQueue {
        QueueTimes times;
        double failures = 0;
        double retries = 0;
    };
    struct Found {
        std::map<QString, OfQueue> byQueue;
        Quality quality = Quality::Exact;
        /// Much of it rests on a few sampled pages, which the next reading will look at closely.
        bool isRough = false;
        /// What the added jobs cover.
        Seconds addedSpan{};
    };

    /// Reads the newest rows: this many, and some more.
    void prepareByIds(Round& round, const QueueTable& table, const Changes& changes, qint64 unfinishedJobs);
    /// For a store that has a better way. Its statement takes pieces(), and its parser begins with parse().
    void prepare(Round& round, const QueueTable& table, const Changes& changes, Seconds gap,
                 std::function<Query<Found>()> make);
    SqlPieces pieces(const QString& epochNow) const;
    Found parse(const Reply& reply, const QueueTable& table) const;

    void complete(const QueueTable& table, QueueStats& queue, Instant now) const;

private:
    Query<Found> queryByIds(const QueueTable& table, qint64 rows);
    void take(Found& found, const Reply& reply);

    PacedQuery<Found> m_query{Purpose::Detail, 4s, 0.15};
    Reading<Found> m_found;
    /// By the server's clock.
    std::optional<double> m_addedUntil;
    int m_roughReadings = 0;
};

} // namespace qs
