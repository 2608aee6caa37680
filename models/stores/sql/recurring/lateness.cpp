#include "models/stores/sql/recurring/lateness.h"

#include "models/figures/format.h"
#include "models/stores/sql/recurring/schedulephrase.h"

#include <cmath>

namespace qs {

namespace {

constexpr Seconds lateAfter = 2min;
/// Ages and the server's time are not read in the same instant, and a job is made a moment after it is due.
constexpr Seconds runSlack = 2s;

/// When a schedule runs, in its zone or else in every zone that its last run allows.
class Timetable
{
public:
    Timetable(const Cron& cron, const QTimeZone& zone, std::optional<Instant> lastRun) : m_cron(cron), m_zone(zone)
    {
        if (m_zone.isValid())
            return;
        std::vector<std::chrono::seconds> all;
        for (auto offset = cron.runsEveryHour() ? 0min : -720min; offset <= (cron.runsEveryHour() ? 45min : 840min);
             offset += 15min) {
            const auto run = cron.next(lastRun.value_or(Instant()) - runSlack, offset);
            if (!run)
                return;
            all.emplace_back(offset);
            if (lastRun && *run <= *lastRun + runSlack)
                m_offsets.emplace_back(offset);
        }
        if (m_offsets.empty())
            m_offsets = all;
    }

    /// The time by which it must have run again.
    std::optional<Instant> next(Instant after) const
    {
        if (m_zone.isValid())
            return m_cron.next(after, m_zone);
        std::optional<Instant> latest;
        for (const std::chrono::seconds offset : m_offsets)
            latest = std::max(latest, m_cron.next(after, offset));
        return latest;
    }

    /// An unknown zone may have changed its clocks.
    Seconds leeway() const { return m_zone.isValid() || m_cron.runsEveryHour() ? 0h : 1h; }

private:
    Cron m_cron;
    QTimeZone m_zone;
    std::vector<std::chrono::seconds> m_offsets;
};

void settle(RecurringJob& job, RecurringJob::State state, const QString& why = {})
{
    job.state = state;
    job.why = why;
}

void judgeByExpression(RecurringJob& job, const ScheduleFacts& facts, const PeriodicTask* scheduler, Instant now)
{
    const CronAndZone phrase = readSchedulePhrase(job.expression);
    const auto cron = Cron::parse(phrase.cron, facts.flavor);
    if (!cron)
        return settle(job, RecurringJob::Unknown, "Queuescope cannot read its expression");
    const QString zoneName = phrase.zone.isEmpty() ? job.zone : phrase.zone;
    const QTimeZone zone = zoneName.isEmpty() ? QTimeZone() : QTimeZone(zoneName.toUtf8());
    if (!zoneName.isEmpty() && !zone.isValid())
        return settle(job, RecurringJob::Unknown, say("this machine does not know the zone %1", zoneName));

    const Timetable timetable(*cron, zone, job.sinceLastRun ? std::optional(now - *job.sinceLastRun) : std::nullopt);
    const auto next = timetable.next(now);
    if (!next)
        return settle(job, RecurringJob::Unknown, "its expression names no date that exists");
    job.nextRunIn = *next - now;

    // It has not run for as long as runs are on record, or its scheduler has been down.
    const bool isDown = scheduler && scheduler->isDown();
    constexpr Seconds ever = 20 * 365 * 24h;
    const Seconds expected = std::min(job.sinceLastRun.value_or(ever), facts.sinceChange.value_or(ever));
    const Seconds shown =
        std::max(facts.kept.value_or(expected < ever ? ever : 0s), isDown ? scheduler->silentFor : 0s);
    const auto lateness = [&](Seconds idleFor) {
        const Seconds late = now - timetable.next(now - idleFor + runSlack).value_or(now);
        return late > lateAfter + timetable.leeway() ? std::optional(late) : std::nullopt;
    };
    job.lateBy = lateness(std::min(expected, shown));
    const bool runs = scheduler && !isDown;
    if (job.lateBy && !job.sinceLastRun && runs && facts.note.isEmpty())
        settle(job, RecurringJob::Stopped, "no run of it is on record");
    else if (job.lateBy)
        settle(job, RecurringJob::Late, facts.note);
    else if ((runs && job.isDeclared) || !lateness(expected))
        settle(job, RecurringJob::OnTime);
    else
        settle(job, RecurringJob::Unknown, "its latest runs are not on record");
}

/// Whether a silence may be a night or a weekend that the runs on record are too few to show.
bool mayBeTimeOff(const RunPattern& pattern, Instant lastRun, Instant now)
{
    // One that does not run on the minute follows an interval, not the calendar.
    if (std::fmod(epochSeconds(lastRun + runSlack), 60) > runSlack.count() * 2)
        return false;
    // Working hours end on the hour, which in some zones is on the half hour.
    const auto halfHourOf = [](Instant at) { return std::floor((at + runSlack).time_since_epoch() / 30min); };
    if (pattern.span >= 7 * 24h || halfHourOf(lastRun) == halfHourOf(lastRun + pattern.usualGap))
        return false;
    const bool showsNights = pattern.span + pattern.usualGap + (now - lastRun) >= 23h;
    return !showsNights || mayBeWeekend({lastRun, now});
}

void judgeByPastRuns(RecurringJob& job, const ScheduleFacts& facts, const PeriodicTask* scheduler, Instant now)
{
    const RunPattern& pattern = facts.pattern;
    if (!job.sinceLastRun || pattern.runs < 3 || pattern.usualGap <= 0s)
        return settle(job, RecurringJob::Unknown, "too few of its runs are on record to know how often it runs");
    job.usualGap = pattern.usualGap;
    const Seconds idleFor = *job.sinceLastRun;
    if (idleFor < pattern.usualGap)
        job.nextRunIn = pattern.usualGap - idleFor;

    // A restart of its scheduler may cost one run, or start its interval anew.
    const bool isDown = scheduler && scheduler->isDown();
    const Seconds allowed = std::max(pattern.longestGap, pattern.usualGap) + lateAfter +
                            (isDown && pattern.usualGap < 1h ? 0s : std::min<Seconds>(pattern.usualGap, 4 * 24h));
    if (idleFor <= allowed)
        return settle(job, RecurringJob::OnTime);
    if (facts.kept && *facts.kept <= allowed)
        return settle(job, RecurringJob::Unknown, "its latest runs are not on record");
    if (!isDown && mayBeTimeOff(pattern, now - idleFor, now))
        return settle(job, RecurringJob::Unknown, "it may not be meant to run at night or at the weekend");
    job.lateBy = idleFor - pattern.usualGap;
    settle(job, RecurringJob::Late, facts.note);
}

/// The runs of a schedule stay behind when it is taken out of the application.
void excuseRemoved(std::vector<RecurringJob>& jobs)
{
    Seconds sinceAnyRun = Seconds::max();
    for (const RecurringJob& job : jobs)
        sinceAnyRun = std::min(sinceAnyRun, job.sinceLastRun.value_or(Seconds::max()));
    for (RecurringJob& job : jobs) {
        if (job.state != RecurringJob::Late || job.isDeclared || !job.lateBy)
            continue;
        if (sinceAnyRun < *job.lateBy - lateAfter)
            settle(job, RecurringJob::Stopped, "other schedules have run since, so it may have been removed");
        else if (*job.lateBy > 14 * 24h)
            settle(job, RecurringJob::Stopped, "that is so long that it may have been removed");
    }
}

} // namespace

std::vector<RecurringJob> judgeSchedules(const std::vector<ScheduleFacts>& schedules,
                                         const std::vector<PeriodicTask>& schedulers, Instant now)
{
    std::vector<RecurringJob> jobs;
    for (const ScheduleFacts& facts : schedules) {
        RecurringJob& job = jobs.emplace_back(facts.job);
        const auto found = std::find_if(schedulers.begin(), schedulers.end(),
                                        [&](const PeriodicTask& task) { return task.name == job.scheduler; });
        const PeriodicTask* scheduler = found == schedulers.end() ? nullptr : &*found;
        if (facts.isPaused)
            settle(job, RecurringJob::Paused);
        else if (job.expression.isEmpty())
            judgeByPastRuns(job, facts, scheduler, now);
        else
            judgeByExpression(job, facts, scheduler, now);
        if (facts.waiting > std::max(lateAfter, job.lateBy.value_or(0s))) {
            job.lateBy = facts.waiting;
            settle(job, RecurringJob::Late, facts.note);
        }
    }
    excuseRemoved(jobs);
    return jobs;
}

} // namespace qs
