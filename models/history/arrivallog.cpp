#include "models/history/arrivallog.h"

#include "models/figures/bounds.h"

namespace qs {

namespace {

/// The step that holds this time; the profile grows to have one.
float& arrivalsAt(ArrivalProfile& profile, Instant at)
{
    constexpr Seconds step = ArrivalProfile::step;
    constexpr auto mostSteps = static_cast<qsizetype>(ArrivalProfile::span / step);
    if (profile.jobs.isEmpty() || std::chrono::abs(at - profile.from) > ArrivalProfile::span * 2)
        profile = {Instant(step * std::floor(at.time_since_epoch() / step))};
    auto place = static_cast<qsizetype>(std::floor((at - profile.from) / step));
    if (place < 0) {
        profile.jobs.insert(0, -place, NAN);
        profile.from += step * static_cast<double>(std::exchange(place, 0));
    }
    if (place >= profile.jobs.size())
        profile.jobs.resize(place + 1, NAN);
    if (const qsizetype tooOld = place - mostSteps; tooOld > 0) {
        profile.jobs.remove(0, tooOld);
        profile.from += step * static_cast<double>(tooOld);
        place = mostSteps;
    }
    return profile.jobs[place];
}

void addArrivals(ArrivalProfile& profile, Instant at, double jobs)
{
    float& total = arrivalsAt(profile, at);
    total = (std::isnan(total) ? 0 : total) + static_cast<float>(jobs);
}

} // namespace

ArrivalProfile profileOf(const std::vector<Point>& rates, TimeRange range)
{
    ArrivalProfile profile;
    for (const Point& point : rates) {
        const bool provesNothing = point.isGap() || (point.quality == Quality::AtLeast && point.high == 0);
        if (!provesNothing && point.at >= range.from && point.at <= range.to)
            addArrivals(profile, point.at, (point.low + point.high) / 2 * Series::rollUpStep.count());
    }
    return profile;
}

void ArrivalLog::add(const Sample& sample, Seconds sinceLast)
{
    for (const QueueStats& queue : sample.queues)
        m_entries[queue.id].seenAt = sample.at;
    std::erase_if(m_entries, [&](const auto& each) {
        // Queues that are named after a request or a tenant come and go without end.
        const Entry& entry = each.second;
        const bool isBrief = entry.profile.jobs.size() < 2h / ArrivalProfile::step;
        return sample.at - entry.seenAt > (isBrief ? Seconds(10min) : ArrivalProfile::span);
    });

    const Freshness freshness{sample.at, sinceLast};
    for (auto& [id, entry] : m_entries) {
        // A drained queue may have no row left to list it. A table that gets no job speaks for all its queues.
        const QueueStats* queue = sample.queue(id);
        const TableStats* table = sample.tablePlaces.contains(id.table) ? sample.table(id.table) : nullptr;
        const Bounds own(queue ? queue->jobsIn : Rate(), freshness);
        const bool arrives = own.provesAbove(0);
        const bool isQuiet =
            !arrives && (own.provesAtMost(0) || (table && Bounds(table->jobsIn, freshness).provesAtMost(0)));
        if (arrives)
            entry.lastArrival = sample.at;
        if (!isQuiet || sinceLast == 0s)
            entry.quietSince.reset();
        if (isQuiet && !entry.quietSince)
            entry.quietSince = sample.at;
        if (arrives || isQuiet)
            addArrivals(entry.profile, sample.at, own.lowest().value_or(0) * sinceLast.count());
    }
}

void ArrivalLog::remember(const ArrivalProfiles& earlier)
{
    for (const auto& [id, profile] : earlier) {
        for (qsizetype i = 0; i < profile.jobs.size(); ++i) {
            if (std::isnan(profile.jobs[i]))
                continue;
            const Instant at = profile.from + ArrivalProfile::step * (static_cast<double>(i) + 0.5);
            Entry& entry = m_entries[id];
            entry.seenAt = std::max(entry.seenAt, at);
            if (float& jobs = arrivalsAt(entry.profile, at); std::isnan(jobs))
                jobs = profile.jobs[i];
        }
    }
}

} // namespace qs
