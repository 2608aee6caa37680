#pragma once

#include "models/stores/counts/counted.h"
#include "models/stores/postgres/counting/pagemap.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// An exact count of a deep backlog, which takes too long to repeat at every poll. Until the next one, the jobs that
/// have come due since are added to it, and those that were started are taken off.
struct LastCount {
    /// In seconds since 1970, by the server's clock.
    double at = 0;
    std::map<QString, qint64> ready;
    /// Rows that the table's counters show deleted since. Any of them may have been ready.
    double deleted = 0;
};

/// One reading of some or all of a table's pages.
struct Survey {
    /// A whole scan reports by stretches of this many pages.
    static constexpr qint64 scannedPiecePages = 32;
    static constexpr int mostRowsOnAPage = 291;

    /// In page order. Empty for a scan of the whole table.
    std::vector<PagePiece> pieces;
    /// Read only to learn what lies there; their rows are not counted.
    std::vector<PagePiece> swept;
    /// The pieces stand for the whole table, and not only for where running and new rows lie.
    bool coversTable = false;
    bool countsWaiting = false;
    /// Of the waiting jobs, it gives only those due later.
    bool countsScheduled = false;
    /// What is known of the places that were left out.
    bool holdsAllNew = false;
    bool holdsAllRunning = false;
    bool holdsAllStuck = false;
    std::optional<LastCount> lastCount;
    /// Set for PostgreSQL 13: the last place on a page to look at.
    std::optional<int> lastOffset;

    Batch batch(const QueueTable& table) const;
    qint64 pages() const;

    struct Found {
        Counted counted;
        /// Jobs a second in and out, of all queues.
        double traffic = 0;
        int lastOffset = 0;
        /// The first page and the end of each piece that has running jobs.
        std::map<qint64, qint64> runningPages;
    };
    /// Marks the map with where things were found. Running jobs and rates come back as lower bounds, unless the
    /// pieces are known to hold all such rows.
    Found parse(const Layout& layout, const Reply& reply, PageMap& map) const;
};

} // namespace qs
