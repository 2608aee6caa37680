#include "models/figures/jobtimes.h"

#include "models/figures/format.h"

#include <QRegularExpression>

#include <cmath>
#include <numeric>

namespace qs {

/// The bucket, and as a fraction how far into it the span lies.
static double placeAmongBuckets(Seconds span)
{
    return span < Histogram::shortest ? 0 : 1 + std::log(span / Histogram::shortest) / std::log(Histogram::bucketRatio);
}

int Histogram::bucketOf(Seconds span)
{
    return static_cast<int>(placeAmongBuckets(span));
}

void Histogram::add(int bucket, double jobs)
{
    if (jobs > 0)
        buckets[bucket] += jobs;
}

void Histogram::merge(const Histogram& other)
{
    for (const auto& [bucket, jobs] : other.buckets.asKeyValueRange())
        add(bucket, jobs);
}

double Histogram::jobs() const
{
    return std::accumulate(buckets.begin(), buckets.end(), 0.0);
}

std::optional<Seconds> Histogram::percentile(double share) const
{
    double left = jobs() * share * (1 - 1e-9);
    for (const auto& [bucket, jobs] : buckets.asKeyValueRange()) {
        left -= jobs;
        if (left <= 0)
            return bucket == 0 ? 0s : shortest * std::pow(bucketRatio, bucket - 0.5);
    }
    return std::nullopt;
}

std::optional<double> Histogram::shareWithin(Seconds limit) const
{
    const double place = placeAmongBuckets(limit);
    double within = 0;
    for (const auto& [bucket, jobs] : buckets.asKeyValueRange())
        within += jobs * std::clamp(place - bucket, 0.0, 1.0);
    return buckets.isEmpty() ? std::nullopt : std::optional(within / jobs());
}

void JobTimes::merge(const JobTimes& other)
{
    wait.merge(other.wait);
    run.merge(other.run);
    ended += other.ended;
    failed += other.failed;
}

std::optional<WaitTarget> WaitTarget::parse(const QString& text)
{
    static const QRegularExpression form(R"(^\s*(\d+(?:\.\d+)?)\s*%\s*within\s+(.+)$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(text);
    const WaitTarget target{match.captured(1).toDouble() / 100, parseDuration(match.captured(2)).value_or(0s)};
    return target.share > 0 && target.share <= 1 && target.within > 0s ? std::optional(target) : std::nullopt;
}

QString WaitTarget::toString() const
{
    return say("%1% within %2", share * 100, formatDuration(within));
}

} // namespace qs
