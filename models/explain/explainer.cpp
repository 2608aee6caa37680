#include "models/explain/explainer.h"

#include "models/explain/changes.h"
#include "models/explain/makeup.h"
#include "models/explain/terms.h"
#include "models/explain/timespent.h"
#include "models/figures/format.h"

namespace qs {

namespace {

constexpr qsizetype mostExplained = 30;

/// Gathers findings in the order of their weight, and makes the lead from those that form a chain.
struct Story : Explanation {
    explicit Story(const Scope& scope)
    {
        onset = scope.onset;
        const Sample& sample = scope.sample();
        if (!sample.activity.isKnown())
            unmeasured << say("where the time goes (%1)", sample.activity.reason());
        if (!sample.surroundings.isKnown() || !onset)
            unmeasured << say("what changed (%1)", sample.surroundings.isKnown()
                                                       ? "too little was watched before it began"
                                                       : sample.surroundings.reason());
        if (!scope.queues.empty() && !scope.queues.front()->mix.isKnown()) {
            const QString& why = scope.queues.front()->mix.reason();
            unmeasured << say("what the jobs are made of (%1)", why.isEmpty() ? "they were not sampled" : why);
        }
    }

    void tell(const Observation& link, const char* joint = ", and ")
    {
        lead += (lead.isEmpty() ? "" : joint) + link.text;
        findings.push_back(link);
    }

    void blame(Blame kind, const QString& who, const QString& advice)
    {
        blames = kind;
        culprit = who;
        nextStep = advice;
    }

    void mention(std::span<const Observation> others)
    {
        for (const Observation& each : others.first(std::min<size_t>(others.size(), 3))) {
            if (std::ranges::find(findings, each.text, &Observation::text) == findings.end())
                findings.push_back(each);
        }
    }

    /// A change that has only its time to show for it ends the chain where nothing better does, and says so.
    void endWith(const WhatChanged& changes, bool isOpenEnded)
    {
        namesChange = !changes.related.empty() || (isOpenEnded && !changes.coincident.empty());
        if (!changes.related.empty()) {
            tell(changes.related.front(), "; ");
            nextStep = nextStep.isEmpty() ? "Take that change back, or adapt the application to it." : nextStep;
        } else if (namesChange) {
            lead += (lead.isEmpty() ? "it began as " : "; it began as ") + changes.coincident.front().text;
        }
        mention(changes.related);
        mention(changes.coincident);
    }

    bool tellCause(const WhatChanged& changes)
    {
        if (changes.causes.empty())
            return false;
        tell(changes.causes.front());
        blame(Change, changes.causes.front().text, changes.nextStep);
        return true;
    }
};

/// All that was measured about one backlog.
struct Measures {
    explicit Measures(const Scope& scope)
        : flows(flowsOf(scope)), time(workerTimeOf(scope)), waiting(makeUpOf(scope.queues, &JobMix::waiting)),
          running(makeUpOf(scope.queues, &JobMix::running))
    {
        if (const auto holder = slotHolderOf(scope))
            running.insert(running.begin(), *holder);
        const auto first = std::ranges::find_if(flows.terms, &TermChange::hasMoved);
        moved = first != flows.terms.end() && first->share >= 0.25 ? std::optional(*first) : std::nullopt;
        if (!time.statements.empty() && time.statements.front().share >= 0.5 && !is(Term::Arrivals))
            slowest = time.statements.front();
        // A statement that always took this long is how the handlers work, and not what went wrong.
        if (slowest && slowest->work.sessions < slowest->usualSessions * 1.5)
            slowest.reset();
        hasStopped = flows.before && flows.now && flows.now->runs < flows.before->runs * 0.1;
        holdsMore = flows.before && flows.now && flows.now->busy >= std::max(flows.before->busy * 2, 2.0);
    }

    bool is(Term term) const { return moved && moved->term == term; }

    Flows flows;
    WorkerTime time;
    std::vector<Observation> waiting;
    std::vector<Observation> running;
    std::optional<TermChange> moved;
    std::optional<TimeSpent> slowest;
    bool hasStopped = false;
    bool holdsMore = false;
};

Observation outsideTime(double share)
{
    return {Observation::Time, say("%1 of the workers' time is spent outside the database", formatShare(share)), share};
}

/// With next to no job ending, a time for each job would be a guess.
void tellSlowing(Story& story, const Measures& measures)
{
    if (measures.hasStopped)
        story.tell({Observation::Moved,
                    "hardly a job ends any more",
                    {},
                    measures.flows.before.value_or(Flow()).runs,
                    measures.flows.now.value_or(Flow()).runs,
                    Observation::PerSecond});
    else if (measures.moved)
        story.tell(measures.moved->observation());
}

void tellChain(Story& story, const Scope& scope, const Measures& measures)
{
    const QString& table = scope.id.table;
    const WhatChanged changes = changesOf(scope, measures.slowest ? measures.slowest->work.statement : QString());
    bool isOpenEnded = true;
    if (!measures.is(Term::Arrivals) && story.tellCause(changes)) {
        isOpenEnded = scope.sample().surroundings.valueOr({}).readOnlyBy.isEmpty();
    } else if (const auto& slowest = measures.slowest) {
        tellSlowing(story, measures);
        story.tell(slowest->observation());
        story.blame(slowest->work.purpose == SessionWork::Fetch ? Story::Fetch : Story::Handlers,
                    slowest->work.blocker.isEmpty() ? slowest->work.statement + slowest->work.wait
                                                    : slowest->work.blocker,
                    slowest->nextStep());
        isOpenEnded =
            slowest->work.blocker.isEmpty() || slowest->work.purpose != SessionWork::Application || measures.hasStopped;
    } else if (measures.moved && measures.is(Term::Arrivals)) {
        story.tell(measures.moved->observation());
        if (!measures.waiting.empty())
            story.tell(measures.waiting.front());
        story.blame(Story::Arrivals, "arrivals in " + table,
                    "Find out who is enqueuing so much. If it is meant, add workers.");
        isOpenEnded = false;
    } else if (measures.hasStopped ? measures.holdsMore : measures.is(Term::RunTime)) {
        tellSlowing(story, measures);
        if (!measures.running.empty())
            story.tell(measures.running.front());
        else if (measures.time.outside >= 0.7)
            story.tell(outsideTime(measures.time.outside.value_or(0)));
        story.blame(Story::Handlers, "handlers of " + table,
                    "Look at what those handlers call, and at the last deploy.");
        isOpenEnded = measures.running.empty();
    } else if (measures.hasStopped && scope.lastedFor() >= 15s) {
        story.tell({Observation::Moved,
                    say("no job has been taken for about %1", formatDuration(scope.lastedFor())),
                    {},
                    measures.flows.before.value_or(Flow()).runs,
                    0,
                    Observation::PerSecond});
    } else if (measures.moved && !measures.hasStopped) {
        story.tell(measures.moved->observation());
    } else if (!measures.flows.before && !measures.running.empty()) {
        story.tell(measures.running.front());
        story.blame(Story::Handlers, "handlers of " + table,
                    "Look at what those handlers call, and at the last deploy.");
    } else if (!measures.flows.before && !measures.waiting.empty()) {
        story.tell(measures.waiting.front());
        story.blame(Story::Arrivals, "arrivals in " + table,
                    "Find out who enqueues those jobs, and whether so many are meant.");
    }
    story.endWith(changes, isOpenEnded && !story.lead.isEmpty());
}

void addTheRest(Story& story, const Scope& scope, const Measures& measures)
{
    for (const TermChange& term : measures.flows.terms) {
        // Without runs there is no time for each.
        const bool isMeasured = !measures.hasStopped || term.term == Term::Arrivals;
        const Observation observation = term.observation();
        if (term.share >= 0.05 && (isMeasured || term.term == Term::Unexplained))
            story.mention({&observation, 1});
        else if (isMeasured && !term.hasMoved() && (term.term == Term::Arrivals || term.term == Term::RunTime))
            story.ruledOut.push_back(observation);
    }
    for (const TimeSpent& each : measures.time.statements) {
        if (const Observation observation = each.observation(); each.share >= 0.15)
            story.mention({&observation, 1});
    }
    if (const auto fetch = realFetchOf(scope.sample(), scope.id.table); fetch && fetch->callTime < 20ms)
        story.ruledOut.push_back({Observation::Time,
                                  say("the workers' own fetch takes %1 a call", formatDuration(fetch->callTime)),
                                  {},
                                  fetch->usualCallTime.count(),
                                  fetch->callTime.count(),
                                  Observation::Duration});
    story.mention(measures.waiting);
    story.mention(measures.running);
    if (const auto outside = measures.time.outside; outside >= 0.9 && !measures.hasStopped)
        story.ruledOut.push_back({Observation::Time,
                                  say("the database takes %1 of the workers' time", formatShare(1 - *outside)),
                                  1 - *outside});
    if (!measures.flows.before || !measures.flows.now)
        story.unmeasured << say("which term moved (%1)", measures.flows.now && !scope.onset
                                                             ? "too little was watched before it began"
                                                             : "jobs are not counted in and out");
}

} // namespace

Explanation Explainer::ofBacklog(const QueueStats& queue)
{
    if (m_backlogs.contains(queue.id) || m_backlogs.size() >= mostExplained || queue.paused || queue.deadLetter)
        return m_backlogs.value(queue.id);
    const Scope scope(m_history, queue.id, onsetOf(m_history, Metric::OldestReady, queue.id, 1.5));
    const Measures measures(scope);
    Story story(scope);
    tellChain(story, scope, measures);
    addTheRest(story, scope, measures);
    return m_backlogs[queue.id] = story;
}

Explanation Explainer::ofFailures(const QueueStats& queue)
{
    if (m_failures.contains(queue.id) || m_failures.size() >= mostExplained)
        return m_failures.value(queue.id);
    auto onset = onsetOf(m_history, Metric::Retrying, queue.id, 3);
    onset = onset ? onset : onsetOf(m_history, Metric::Failed, queue.id, 3);
    const Scope scope(m_history, queue.id, onset);
    const QString error = commonestErrorOf(queue);
    const WhatChanged changes = changesOf(scope, error);
    const QueueStats* own = &queue;
    const std::vector<Observation> failing = makeUpOf({&own, 1}, &JobMix::failing);
    Story story(scope);
    if (!failing.empty())
        story.tell(failing.front());
    story.endWith(changes, false);
    story.mention(failing);
    story.mention(changes.causes);
    story.culprit = error;
    return m_failures[queue.id] = story;
}

Explanation Explainer::ofTable(const QString& table, std::optional<Instant> onset, const QString& statement) const
{
    const Scope scope(m_history, {.table = table}, onset);
    const WhatChanged changes = changesOf(scope, statement.isEmpty() ? table : statement + ' ' + table);
    Story story(scope);
    const bool hasCause = story.tellCause(changes);
    story.endWith(changes, !hasCause || scope.sample().surroundings.valueOr({}).readOnlyBy.isEmpty());
    return story;
}

} // namespace qs
