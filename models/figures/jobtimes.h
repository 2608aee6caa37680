#pragma once

#include "models/figures/units.h"

#include <QMap>

#include <optional>

namespace qs {

/// Durations in buckets that are 5% wide, so that two histograms add up exactly and a percentile is within 2.5%.
/// The history file stores buckets by number. Bucket 0 holds all that is under a millisecond.
struct Histogram {
    static constexpr double bucketRatio = 1.05;
    static constexpr Seconds shortest = 1ms;

    /// Jobs by bucket. They need not be whole, since a sampled row stands for several.
    QMap<int, double> buckets;

    static int bucketOf(Seconds span);
    void add(int bucket, double jobs);
    void merge(const Histogram& other);

    double jobs() const;
    /// Both are empty without jobs.
    std::optional<Seconds> percentile(double share) const;
    std::optional<double> shareWithin(Seconds limit) const;
};

/// The percentiles that are charted and reported.
inline constexpr std::pair<const char*, double> reportedPercentiles[]{{"p50", 0.5}, {"p95", 0.95}, {"p99", 0.99}};

/// Of the jobs that started, and those that ended, in some stretch of time.
struct JobTimes {
    /// From being due to being started.
    Histogram wait;
    Histogram run;
    double ended = 0;
    double failed = 0;

    void merge(const JobTimes& other);
};

struct QueueTimes {
    static constexpr Seconds window = 5min;
    /// It covers minutes, so it speaks for the present for longer than a count does.
    static constexpr Seconds shelfLife = 150s;

    JobTimes all;
    QMap<QString, JobTimes> byKind;
    /// By kind: the jobs that no earlier reading has given here. These go into the history.
    QMap<QString, JobTimes> added;
    /// Some of the rows that were read stand for several jobs.
    bool isScaledUp = false;
};

/// "99% within 30 s".
struct WaitTarget {
    double share = 0;
    Seconds within{};

    /// Empty if the text has another form.
    static std::optional<WaitTarget> parse(const QString& text);
    QString toString() const;
};

} // namespace qs
