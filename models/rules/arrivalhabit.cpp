#include "models/rules/arrivalhabit.h"

#include <cmath>

namespace qs {

namespace {

/// Empty unless the whole range is on record.
std::optional<double> jobsWithin(const ArrivalProfile& profile, Instant from, Seconds length)
{
    const auto first = static_cast<qsizetype>(std::round((from - profile.from) / ArrivalProfile::step));
    const auto end =
        std::max(first + 1, static_cast<qsizetype>(std::round((from + length - profile.from) / ArrivalProfile::step)));
    if (first < 0 || end > profile.jobs.size())
        return std::nullopt;
    double jobs = 0;
    for (qsizetype i = first; i < end; ++i)
        jobs += profile.jobs[i];
    return std::isnan(jobs) ? std::nullopt : std::optional(jobs);
}

constexpr double fewestSteadyJobs = 5;

void compareWithEarlierDays(const ArrivalProfile& profile, TimeRange silence, ArrivalHabit& habit)
{
    // The last hour decides, so a night is quiet however early the evening began. A sample needs a longer look.
    const Seconds length = std::max(std::min<Seconds>(silence.length(), 1h), profile.grain * 15);
    const Instant from = silence.to - std::min(silence.length(), length);
    std::optional<bool> wasBusyLastWeek;
    double jobs = 0;
    for (int day = 1; day <= 7; ++day) {
        const Instant then = from - day * 24h;
        const auto total = jobsWithin(profile, then, length);
        if (!total)
            continue;
        // Each third must have jobs, which one burst does not give.
        bool isBusy = true;
        for (int third = 0; third < 3; ++third)
            isBusy = isBusy && jobsWithin(profile, then + length * third / 3, length / 3) >= fewestSteadyJobs;
        ++habit.daysOnRecord;
        habit.busyDays += isBusy ? 1 : 0;
        jobs += isBusy ? *total : 0;
        if (day == 7)
            wasBusyLastWeek = isBusy;
    }
    if (habit.busyDays * 2 <= habit.daysOnRecord || !wasBusyLastWeek.value_or(true))
        return;
    habit.usualPerHour = jobs / habit.busyDays / (length / 1h);
    habit.verdict = !wasBusyLastWeek && mayBeWeekend(silence) ? ArrivalHabit::Doubtful : ArrivalHabit::Stopped;
}

void measureSteadiness(const ArrivalProfile& profile, TimeRange silence, ArrivalHabit& habit)
{
    const Seconds stretch = std::max<Seconds>(15min, profile.grain * 10);
    double jobs = 0;
    while (habit.steadyFor < 24h) {
        const auto more = jobsWithin(profile, silence.from - habit.steadyFor - stretch, stretch);
        if (!more || *more < fewestSteadyJobs)
            break;
        jobs += *more;
        habit.steadyFor += stretch;
    }
    // Batches that are a stretch apart look steady, so one missed batch is not enough.
    if (habit.steadyFor < std::max<Seconds>(1h, stretch * 3) || silence.length() < 20min || silence.length() > 72h)
        return;
    habit.usualPerHour = jobs / (habit.steadyFor / 1h);
    const bool ranDayAndNight = habit.steadyFor >= 20h;
    habit.verdict = ranDayAndNight && !mayBeWeekend(silence) ? ArrivalHabit::Stopped : ArrivalHabit::Doubtful;
}

} // namespace

ArrivalHabit habitDuring(const ArrivalProfile& profile, TimeRange silence)
{
    ArrivalHabit habit;
    compareWithEarlierDays(profile, silence, habit);
    if (habit.daysOnRecord == 0)
        measureSteadiness(profile, silence, habit);
    return habit;
}

} // namespace qs
