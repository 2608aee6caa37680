#pragma once

#include "models/figures/reading.h"

#include <vector>

namespace qs {

/// How a figure has grown since it last fell, as far back as it is remembered.
struct Growth {
    Rate perSecond;
    Seconds watchedFor{};
    /// The figure at the start of that time, and for a size, the rows that it held then.
    qint64 before = 0;
    qint64 rowsBefore = 0;
    /// It rose in each third of that time, which one burst cannot do.
    bool isSteady = false;
};

enum class GaugeKind { Sequence, TransactionIds, Multixacts, NotifyQueue, RetainedWal, TableSize, ToastSize };

/// Something that can run out.
struct Gauge {
    GaugeKind kind = GaugeKind::Sequence;
    QString name;
    /// The queue table that it belongs to; empty for the server's own.
    QString table;
    Count used;
    /// Empty where only the disk limits it, whose size the server does not show.
    std::optional<qint64> limit;
    Growth growth;

    bool isInBytes() const { return kind >= GaugeKind::NotifyQueue; }

    std::optional<double> percent() const
    {
        if (!used.isKnown() || !limit || *limit <= 0)
            return std::nullopt;
        return 100 * static_cast<double>(used.value()) / static_cast<double>(*limit);
    }

    /// From when it was read. Empty unless it is known to grow towards a limit.
    std::optional<Seconds> timeLeft() const
    {
        if (!used.isKnown() || used.isLowerBound() || !limit)
            return std::nullopt;
        if (used.value() >= *limit)
            return 0s;
        if (!growth.perSecond.isKnown() || growth.perSecond.value() <= 0)
            return std::nullopt;
        return Seconds(static_cast<double>(*limit - used.value()) / growth.perSecond.value());
    }

    /// Empty also where that is over a century away.
    std::optional<Instant> runsOutAt() const
    {
        const auto left = timeLeft();
        return left && *left < std::chrono::years(100) ? std::optional(used.readAt() + *left) : std::nullopt;
    }
};

/// A sequence that gives ids to a queue table, or to a table beside one.
struct SequenceUse {
    Gauge gauge;
    /// The narrowest column that must hold its values. The names are fit for SQL.
    QString columnTable;
    QString column;
    QString columnType;
    /// That column's type cannot hold more than the limit.
    bool endsAtColumn = false;
    /// The sequence itself ends before 64 bits do.
    bool endsAtMaximum = false;

    /// The whole range of a bigint lasts for centuries at any rate.
    bool isNarrow() const { return endsAtColumn || endsAtMaximum; }
};

/// The WAL that a replication slot keeps on the server's disk.
struct SlotWal {
    Gauge gauge;
    bool isLogical = false;
    bool isActive = false;
    /// The server has removed WAL that it needs.
    bool isLost = false;
};

/// The rows of a queue table, or its TOAST, summed over its partitions.
struct StoredSize {
    Gauge gauge;
    /// In TOAST, a row is a chunk of a value.
    qint64 liveRows = 0;
    qint64 deadRows = 0;
    /// A partition with dead rows whose options turn autovacuum off; empty if there is none.
    QString notVacuumed;
    /// The default partition of a table that is split into ranges, if it has rows.
    QString overflow;
};

} // namespace qs
