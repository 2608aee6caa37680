#include "models/rules/arrivalhabit.h"
#include "models/rules/backlog.h"
#include "models/rules/periodictasks.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

/// What the table's rows and the watch know of one queue; either may be null.
struct ArrivalEvidence {
    const TableStats* table = nullptr;
    const QueueArrivals* stored = nullptr;
    const ArrivalLog::Entry* watched = nullptr;

    /// The latest time in which no job is shown to have come.
    std::optional<TimeRange> silence(Instant now) const
    {
        std::optional<TimeRange> seen;
        if (watched && watched->quietSince)
            seen = TimeRange{*watched->quietSince, now};
        if (!stored)
            return seen;
        const Instant readAt = table->arrivals.readAt();
        const TimeRange read{readAt - stored->silentFor, readAt};
        // By chance alone, a sample has no page from a short time.
        const bool isChance = !stored->isSilenceExact && read.length() < stored->profile.grain * 15;
        if (isChance || (watched && watched->lastArrival > read.from + 1min))
            return seen;
        // The first rate of a watch comes a little after its first reading of the table.
        return seen && seen->from <= readAt + 30s ? TimeRange{std::min(read.from, seen->from), now} : read;
    }

    ArrivalHabit habit(TimeRange silence) const
    {
        const ArrivalHabit ofRows = stored ? habitDuring(stored->profile, silence) : ArrivalHabit();
        const ArrivalHabit ofWatch = watched ? habitDuring(watched->profile, silence) : ArrivalHabit();
        const auto weight = [](const ArrivalHabit& each) { return std::pair(each.daysOnRecord, each.verdict); };
        return weight(ofWatch) > weight(ofRows) ? ofWatch : ofRows;
    }
};

std::map<QueueId, ArrivalEvidence> gatherArrivals(const RuleInput& input)
{
    const Sample& sample = input.sample();
    std::map<QueueId, ArrivalEvidence> queues;
    for (const auto& [id, entry] : input.history.arrivals().entries()) {
        if (sample.tablePlaces.contains(id.table))
            queues[id] = {sample.table(id.table), nullptr, &entry};
    }
    for (const TableStats& table : sample.tables) {
        if (!table.arrivals.isKnown() || !whySlowReadingIsUnknown(table.arrivals, sample.at).isEmpty())
            continue;
        for (const QueueArrivals& stored : table.arrivals->queues) {
            // A library's own queues, which are not listed, begin so.
            if (stored.queue.startsWith(u"__"))
                continue;
            ArrivalEvidence& evidence = queues[{table.system, table.name, stored.queue}];
            evidence.table = &table;
            evidence.stored = &stored;
        }
    }
    return queues;
}

Finding stoppedArrivals(const RuleInput& input, const QueueId& id, const ArrivalEvidence& evidence, TimeRange silence,
                        const ArrivalHabit& habit)
{
    const bool isSampled = evidence.stored && !evidence.stored->isSilenceExact;
    const QString usual = formatNumber(std::round(habit.usualPerHour));
    QString cause = habit.daysOnRecord > 0 ? say("Jobs kept coming at this time on %1 of the %2 on record.",
                                                 habit.busyDays, formatCount(habit.daysOnRecord, "earlier day"))
                                           : say("Before that, jobs came without a pause for at least %1.",
                                                 formatDuration(habit.steadyFor));
    cause += habit.verdict == ArrivalHabit::Stopped
                 ? " The database does not show why they stopped. Workers are not the cause: they only take jobs."
                 : " Too few days are on record to rule out the end of a batch, a working day or a week.";
    Finding finding{.subject = Subject::of(id),
                    .severity = Severity::Info,
                    .summary = say(habit.daysOnRecord > 0
                                       ? "%1 has had no new job for %2; at this time it usually gets about %3 an hour"
                                       : "%1 has had no new job for %2; before that it got about %3 an hour",
                                   id.name, (isSampled ? "about " : "") + formatDuration(silence.length()), usual),
                    .cause = cause,
                    .nextStep =
                        say("Check that the application which enqueues to %1 is running, and look at its log and its "
                            "deploys around %2.",
                            id.name, formatClock(silence.from)),
                    .evidence = {{"silent", silence.length()},
                                 {"since", formatClock(silence.from)},
                                 {"usual_per_hour", Rate::estimate(habit.usualPerHour)},
                                 {"days_compared", habit.daysOnRecord}}};
    if (evidence.stored) {
        const bool isOneQueue = input.history.sqlOf(id.table).pieces.value("queue") == u"''";
        finding.sql = fillSql(evidence.table->arrivals->sql, {{"queue_name", quoteLiteral(isOneQueue ? "" : id.name)}});
    } else {
        finding.sql = evidenceSql("queue", input, Subject::of(id));
    }
    return finding;
}

Outcome judgeArrivals(const RuleInput& input)
{
    Outcome outcome;
    bool hasAny = false;
    for (const auto& [id, evidence] : gatherArrivals(input)) {
        const Subject subject = Subject::of(id);
        const QueueStats* queue = input.sample().queue(id);
        if (queue && queue->deadLetter)
            continue;
        const Instant now = input.sample().at;
        const Seconds allowed(input.limits(subject).warning);
        const bool getsJobs = evidence.watched && evidence.watched->lastArrival > now - allowed;
        const bool hasPast =
            evidence.stored || (evidence.watched && ArrivalProfile::step * evidence.watched->profile.jobs.size() > 1h);
        hasAny = hasAny || hasPast || getsJobs;
        const auto silence = evidence.silence(now);
        if (getsJobs || !hasPast)
            continue;
        const bool hadJobWhenRead = evidence.stored && evidence.stored->silentFor < allowed;
        if (!silence) {
            if (queue && !hadJobWhenRead) {
                outcome.unknown.push_back(subject);
                outcome.whyUnknown = say("No job was seen to come to %1, but some may have come unseen.", id.name);
            }
            continue;
        }
        if (silence->length() < allowed) {
            if (input.isOpen(subject) && !hadJobWhenRead)
                outcome.unknown.push_back(subject);
            continue;
        }
        const ArrivalHabit habit = evidence.habit(*silence);
        if (habit.verdict == ArrivalHabit::Usual)
            continue;
        outcome.firing.push_back(stoppedArrivals(input, id, evidence, *silence, habit));
        if (habit.verdict == ArrivalHabit::Stopped)
            outcome.firing.back().severity =
                input.level(subject, silence->length().count()).value_or(Severity::Warning);
    }
    for (const TableStats& table : input.sample().tables) {
        if (table.arrivals.quality() == Quality::Unavailable) {
            outcome.unknown.push_back(Subject::of(table));
            outcome.whyUnknown = say("The earlier jobs of %1 are not known: %2.", table.name, table.arrivals.reason());
        }
    }
    if (!hasAny && outcome.unknown.empty())
        outcome.whyNotApplicable = "No queue has enough earlier jobs on record to say what is usual.";
    return outcome;
}

} // namespace

Rule arrivalsStoppedRule()
{
    return {.id = "arrivals-stopped",
            .defaults = {.unit = LimitUnit::Duration,
                         .limits = {.warning = Seconds(15min).count(), .hold = 2s},
                         .allowsQueueOverrides = true},
            .measure = "without a new job",
            .judge = judgeArrivals,
            .scope = RuleScope::Jobs,
            .check = {"No queue that usually gets jobs at this time has stopped getting them."}};
}

} // namespace qs
