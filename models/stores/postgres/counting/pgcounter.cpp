#include "models/stores/postgres/counting/pgcounter.h"

#include "models/stores/postgres/counting/tally.h"

namespace qs {

PgCounter::PgCounter(const Layout& layout, int serverVersion) : m_surveyor(serverVersion)
{
    for (const StateFilter& filter : StateFilter::allOf(layout))
        m_states.emplace_back(filter);
}

void PgCounter::prepare(Round& round, const CountContext& context)
{
    const QueueTable& table = context.table;
    const auto scanUpTo = [this, &table](qint64 pages) {
        return [this, &table, pages](double since) { return tallyQuery(table, pages, since, m_size); };
    };
    if (!isLarge()) {
        m_scan.purpose = Purpose::Count;
        m_scan.shortestGap = 0s;
        m_scan.part = 1;
        return m_scan.offerCount(round, context.changes, scanUpTo(TableSize::smallPages));
    }
    const TableSize size = m_size.value_or(TableSize());
    const size_t before = round.requests.size();
    prepareLarge(round, context, size);
    if (!size.isScannable() && round.requests.size() == before)
        offerActivity(round, context, size);

    // Run times and the last start are among the finished jobs, which only a full scan reads.
    if (size.isScannable() && table.layout.datesJobs()) {
        if (std::exchange(m_scan.purpose, Purpose::Detail) == Purpose::Count)
            m_scan.hurry();
        m_scan.shortestGap = 5s;
        m_scan.part = 0.2;
        m_scan.offerCount(round, context.changes, scanUpTo(TableSize::scannablePages));
    }
}

void PgCounter::offerActivity(Round& round, const CountContext& context, const TableSize& size)
{
    const QueueTable& table = context.table;
    if (!table.layout.datesJobs() || size.pages > TableSize::wholePages || !isGenerous(round, context))
        return m_activity.forget();
    QStringList farBehind;
    Seconds longestWait{};
    for (const auto& [name, queue] : figures(round.now).queues) {
        const Seconds waited = queue.oldestReady.ifKnown().value_or(0s);
        longestWait = std::max(longestWait, waited);
        if (waited > 30min)
            farBehind << name;
    }
    // Only a backlog needs explaining, and a flood leaves no budget for it.
    if (longestWait < 30s || context.traffic > 100)
        return m_activity.forget();
    m_activity.offerCount(round, context.changes, [&table, farBehind, longestWait](double) {
        return recentActivityQuery(table, farBehind, longestWait + 1min);
    });
}

QStringList PgCounter::queuesToCount(Round& round, const CountContext& context, const TableSize& size)
{
    const QueueTable& table = context.table;
    if (!table.layout.jobs.queue)
        return {QString()};
    QStringList names = context.queues;
    if (!context.knowsAllQueues) {
        m_namesPlan.offer(round, context.changes, [&table, size] { return queueNamesPlanQuery(table, size); });
        if (const auto statement = m_namesPlan.answer().valueOr({})) {
            m_names.offer(round, context.changes, [statement = *statement] {
                return Query<QStringList>{{{statement}, Planner::IndexesOnly},
                                          [](const Reply& reply) { return reply.answers.front().texts(); }};
            });
        }
        names << m_names.answer().valueOr({});
        // A queue that has drained is still counted while other reads find its finished jobs.
        for (const Counted& read :
             {m_scan.figures(round.now), m_surveyor.figures(round.now), m_activity.figures(round.now)}) {
            for (const auto& entry : read.queues)
                names << entry.first;
        }
    }
    // Rows without a queue's name are beyond an index on it, and a name that is not valid text cannot be sent back.
    names.removeIf([](const QString& name) { return name.isEmpty() || name.contains(QChar::ReplacementCharacter); });
    names.removeDuplicates();
    return names;
}

void PgCounter::prepareLarge(Round& round, const CountContext& context, const TableSize& size)
{
    const QueueTable& table = context.table;
    const size_t before = round.requests.size();
    if (m_plannedIndexes != table.validIndexes() || size.pages > m_plannedPages * 2) {
        m_plannedIndexes = table.validIndexes();
        m_plannedPages = size.pages;
        m_namesPlan.hurry();
        for (StateCounter& state : m_states)
            state.replan();
    }
    m_largeSize.offer(
        round, context.changes, [&table] { return TableSize::query(table); },
        [this](const TableSize& read, const Reply&) {
            m_size = read;
            if (read.isSmall())
                m_scan.hurry();
        });
    const bool awaitsSize = round.requests.size() > before;

    const QStringList queues = queuesToCount(round, context, size);
    PageSurveyor::Wanted wanted;
    bool knowsWhatIsLacking = true;
    // The names come in the index's order, so the worst queue may be among those that were cut off.
    wanted.waiting = m_names.answer().isKnown() && m_names.answer()->size() > queueLimit;
    for (StateCounter& state : m_states) {
        state.prepare(round, context, size, queues, m_surveyor.estimatesReady());
        knowsWhatIsLacking = knowsWhatIsLacking && state.plan().isKnown();
        const bool hasNoNames = queues.isEmpty() && state.isServed() && !state.countsOnlyDue() &&
                                state.plan()->limited != IndexWalk::Together;
        wanted.scheduled = wanted.scheduled || state.countsOnlyDue();
        if (state.filter().state == StateFilter::Waiting)
            // A calm queue's count may be older, so only the larger budget decides whether an estimate is needed.
            wanted.waiting =
                wanted.waiting || hasNoNames || !state.keepsUp(context.changes.isUrgent ? round.share : 0.1);
        else
            (state.filter().state == StateFilter::Running ? wanted.running : wanted.failed) = !state.isServed();
    }
    const auto isSlowToo = [&](const StateCounter& state) {
        return state.filter().state == StateFilter::Waiting && !state.keepsUp(round.share);
    };
    if (wanted.waiting && table.layout.datesJobs() && std::none_of(m_states.begin() + 1, m_states.end(), isSlowToo))
        wanted.lastCount = m_states.front().lastCount(round.now, context.deletesPerSecond);
    if (m_states.front().isServed())
        wanted.firstJobs = m_states.front().plan()->limited;
    // The survey needs to know where the table ends now.
    if (knowsWhatIsLacking && !awaitsSize)
        m_surveyor.prepare(round, context, size, queues, wanted);
}

Counted PgCounter::figures(Instant now) const
{
    Counted counted = m_scan.figures(now);
    if (!isLarge())
        return counted;

    Counted waiting;
    for (const StateCounter& state : m_states) {
        if (state.filter().state == StateFilter::Waiting)
            addKind(waiting, state.figures(now), &state == &m_states.front());
        else
            mergeCounted(counted, state.figures(now));
    }
    mergeCounted(counted, m_surveyor.figures(now));
    mergeCounted(counted, waiting);
    mergeCounted(counted, m_activity.figures(now));
    for (const QString& name : m_names.answer().valueOr({}))
        counted.queues.try_emplace(name, counted.others);
    return counted;
}

QString PgCounter::whyUnknown() const
{
    if (!isLarge())
        return m_scan.failure().isEmpty() ? notReadReason.toString() : m_scan.failure();
    QStringList failures{m_largeSize.failure()};
    for (const StateCounter& state : m_states)
        failures << state.failure();
    if (!m_surveyor.wasLocked())
        failures << m_surveyor.failure();
    failures.removeAll(QString());
    return failures.value(0, hasStarted() ? "the table is too large to scan and no index serves it"
                                          : notReadReason.toString());
}

bool PgCounter::isLocked() const
{
    return isLarge() ? m_largeSize.wasLocked() || std::ranges::any_of(m_states, &StateCounter::wasLocked)
                     : m_scan.wasLocked();
}

bool PgCounter::hasStarted() const
{
    if (!isLarge())
        return m_scan.hasRun();
    return !m_largeSize.failure().isEmpty() || m_surveyor.hasStarted() ||
           std::any_of(m_states.begin(), m_states.end(),
                       [](const StateCounter& state) { return !state.failure().isEmpty(); });
}

Seconds PgCounter::cost() const
{
    Seconds all = isLarge() ? 0s : m_scan.lastCost().value_or(0s);
    for (const StateCounter& state : m_states)
        all += isLarge() ? state.cost() : 0s;
    return all;
}

std::vector<StateFilter> PgCounter::reachableStates() const
{
    std::vector<StateFilter> states;
    for (const StateCounter& state : m_states) {
        if (state.filter().state != StateFilter::Failed && (isScannable() || state.isServed()))
            states.push_back(state.filter());
        else if (state.filter().state == StateFilter::Running) {
            for (const QString& pages : m_surveyor.whereJobsRun())
                states.push_back({StateFilter::Running, {state.filter().kind.where + " AND " + pages}});
        }
    }
    return states;
}

Reading<std::vector<StateFilter>> PgCounter::unindexedStates(const Layout& layout) const
{
    std::vector<StateFilter> states;
    for (const StateCounter& state : m_states) {
        if (isScannable() || !couldBeIndexed(state.filter(), layout))
            continue;
        if (!state.plan().isKnown())
            return Reading<std::vector<StateFilter>>::unavailable(state.plan().reason());
        if (!state.isServed() && !state.countsOnlyDue())
            states.push_back(state.filter());
    }
    return Reading<std::vector<StateFilter>>::exact(states);
}

} // namespace qs
