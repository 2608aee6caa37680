#pragma once

#include "models/stores/postgres/counting/pgcounter.h"

namespace qs {

/// Reads how long a table's jobs wait and run. No library indexes those times, so in a large table it reads the pages
/// where jobs were lately seen, and a sample of the others, and weighs each row by the pages that it stands for.
class TimesReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes, const PgCounter& counter);
    /// For MySQL and SQLite, which cannot read by page. It reads the newest rows: this many, and some more.
    void prepareByIds(Round& round, const QueueTable& table, const Changes& changes, qint64 unfinishedJobs);
    void complete(const QueueTable& table, QueueStats& queue, Instant now) const;

private:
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

    std::vector<PagePiece> nextPieces(const TableSize& size, bool isCostly);
    Query<Found> query(const QueueTable& table, const PgCounter& counter, const TableSize& size);
    Query<Found> queryByIds(const QueueTable& table, qint64 rows);
    Found parse(const Reply& reply, const QueueTable& table, const std::vector<PagePiece>& pieces);
    void take(Found& found, const Reply& reply);

    PacedQuery<Found> m_query{Purpose::Detail, 4s, 0.15};
    Reading<Found> m_found;
    /// By the server's clock.
    std::optional<double> m_addedUntil;
    int m_roughReadings = 0;
    PageMap m_map;
    std::map<RelationId, qint64> m_sizes;
    QRandomGenerator m_random = QRandomGenerator::securelySeeded();
};

} // namespace qs
