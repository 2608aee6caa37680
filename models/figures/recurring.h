#pragma once

#include "models/figures/units.h"

#include <QList>

#include <optional>
#include <vector>

namespace qs {

/// A schedule that a library stores, or that its past runs show. Its ages are as of its reading.
struct RecurringJob {
    enum State {
        OnTime,
        Late,
        /// It no longer runs, which may be on purpose.
        Stopped,
        Paused,
        Unknown,
    };

    QString name;
    QString queue;
    /// Empty where the library does not store them.
    QString expression;
    QString zone;
    /// The periodic task of the library that runs it.
    QString scheduler;
    /// The library stores the schedule itself, so it was not removed.
    bool isDeclared = false;

    State state = Unknown;
    /// A clause on what its state rests on; may be empty.
    QString why;
    std::optional<Seconds> sinceLastRun;
    std::optional<Seconds> nextRunIn;
    /// Between its runs, where there is no expression.
    std::optional<Seconds> usualGap;
    /// Since the first run that it is shown to have missed.
    std::optional<Seconds> lateBy;
};

struct RecurringJobs {
    static constexpr size_t mostRead = 500;

    std::vector<RecurringJob> jobs;
    /// Why there may be others; empty if there are none.
    QString whyPartial;
    QString sql;
};

/// The finished jobs that a library should delete in time. Its counts are estimates.
struct Retention {
    QString table;
    Seconds keeps{};
    /// That is only the library's default: the application's own setting is not stored.
    bool isAssumed = false;
    Seconds oldest{};
    std::optional<Seconds> newest;
    qint64 finishedRows = 0;
    /// Those older than `keeps`.
    qint64 overdueRows = 0;
    std::optional<qint64> bytes;
    /// The table's count of deleted rows.
    std::optional<qint64> deletedRows;
    /// For how long that count was seen to stand still, and whether it was seen to move before.
    Seconds nothingDeletedFor{};
    bool wasSeenDeleting = false;
    /// The periodic task of the library that deletes them.
    QString pruner;
    QString advice;
    QString sql;
    /// A sentence, where the library itself never deletes them. That is never more than a note.
    QString keptByDesign;
};

/// How many jobs a queue got in each five minutes of the last eight days.
struct ArrivalProfile {
    static constexpr Seconds step = 5min;
    static constexpr Seconds span = 8 * 24h;

    /// The start of the first step.
    Instant from;
    /// NaN where it is not known.
    QList<float> jobs;
    /// Where it comes from a sample of pages: the average time between two of them.
    Seconds grain{};
};

/// What a table's own rows say of the jobs that one queue got.
struct QueueArrivals {
    QString queue;
    ArrivalProfile profile;
    /// As of its reading.
    Seconds silentFor{};
    /// False where only a sample of pages shows that silence.
    bool isSilenceExact = true;
};

struct TableArrivals {
    std::vector<QueueArrivals> queues;
    QString sql;
};

/// Whether a silence may be a weekend, in whichever zone the application is.
inline bool mayBeWeekend(TimeRange silence)
{
    // 1970 began on a Thursday.
    constexpr Seconds week = 7 * 24h;
    const Instant thursday(week * static_cast<double>(static_cast<qint64>(silence.from.time_since_epoch() / week)));
    const Instant saturday = thursday + 48h;
    return silence.from >= thursday + 12h && silence.from <= saturday + 9h && silence.to >= saturday - 4h &&
           silence.to <= saturday + 48h + 18h;
}

} // namespace qs
