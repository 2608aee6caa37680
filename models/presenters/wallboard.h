#pragma once

#include "models/presenters/queuelistmodel.h"

namespace qs {

/// What the wall screen says, as plain text.
struct WallBoard {
    struct Tile {
        Selection selection;
        Health health = Health::Unknown;
        QString title;
        QString subtitle;
        QString depth;
        /// "ready, rising", "paused" and so on.
        QString depthLabel;
        QString age;
        bool isStale = false;
    };

    explicit WallBoard(const Fleet& fleet);

    /// The worst source's.
    Verdict verdict{Health::Unknown, "Starting…"};
    /// Worst first.
    std::vector<Tile> tiles;
    /// "12 queues: 1 critical, 11 healthy".
    QString tally;
    /// No source is live.
    bool isDark = true;

    int pageCount(int capacity) const;
    /// The worst tiles stay on every page, in up to half of it; the others take turns.
    std::vector<const Tile*> page(int number, int capacity) const;

private:
    int pinnedCount(int capacity) const;
};

} // namespace qs
