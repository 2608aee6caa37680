#include "models/stores/postgres/depthreader.h"

#include "models/sample/format.h"
#include "models/stores/postgres/indexprobe.h"

namespace qs {

namespace {

constexpr Seconds drainedQueueStay = 10min;
constexpr Seconds oldestUsefulFigure = 5min;

QueueFigures scanTable(PgConnection& connection, const QueueTable& table)
{
    QueueFigures figures;
    for (const DbRow& row : connection.read({tallyEverything(table, table.name)}))
        figures[row.text("queue")] = figuresFromTally(table.layout, &row, Quality::Exact);
    return figures;
}

bool lacksFigures(const QueueFigures& figures, const Layout& layout)
{
    return figures.empty() || std::any_of(figures.begin(), figures.end(), [&](const auto& entry) {
               const QueueStats& queue = entry.second;
               return !queue.ready.isExact() || !queue.scheduled.isExact() ||
                      (layout.has(Part::Running) && !queue.running.isExact()) ||
                      (layout.has(Part::Failed) && !queue.failed.isExact());
           });
}

/// The library's own count, as old as its last monitoring pass.
Count cachedCount(const DbRow& row, const char* column, Instant readAt)
{
    const auto value = row.maybeInteger(column);
    const auto ago = row.seconds("counted_ago");
    return value && ago && *ago < oldestUsefulFigure ? Count(*value, Quality::Estimate, readAt - *ago) : Count();
}

void takeRatesFromCounters(QueueStats& queue, const Layout& layout, const TableStats& table, bool sharesTable)
{
    if (queue.jobsIn.isKnown() && clockNow() - queue.jobsIn.readAt() < 10s)
        return;
    queue.ratesAreTableWide = sharesTable;
    queue.jobsIn = table.inserts;
    queue.jobsOut = table.updates;
    if (!table.updates.isKnown() || !table.deletes.isKnown())
        return;
    // A job is updated to claim it and again to finish it, or deleted instead. Where finished jobs stay,
    // deletes are only housekeeping.
    const double byUpdates = table.updates.value() / (layout.has(Part::Running) ? 2 : 1);
    queue.jobsOut = Rate::estimate(std::max(byUpdates, layout.has(Part::FinishedAt) ? 0 : table.deletes.value()));
}

} // namespace

void DepthReader::read(PgConnection& connection, const QueueTable& table, TableStats& stats, Sample& sample)
{
    QueueFigures figures;
    m_failure.clear();
    m_sawAllQueuesAt.reset();
    const auto size = table.readable ? m_size.ask(connection, [&] { return TableSize::read(connection, table); })
                                     : Reading<TableSize>::unavailable("permission denied");
    if (size.isKnown()) {
        m_isScannable = size->isScannable();
        readList(connection, table, sample);
        figures = count(connection, table, size.value());
        stats.unindexedStates = m_isScannable ? Reading<QStringList>::exact({}) : m_unindexed.ask(connection, [&] {
            QStringList names;
            for (const JobFilter& state : IndexProbe(connection, table, size.value()).unindexedStates())
                names << state.name;
            return names;
        });
    } else {
        m_failure = size.reason();
    }
    stats.isLocked = m_failure == lockedReason;
    if (figures.empty())
        stats.error = m_failure;
    if (!stats.error.isEmpty())
        sample.blindSpots.push_back({"jobs in " + table.name, stats.error, table.missingGrant});
    else if (!table.missingGrant.isEmpty())
        sample.blindSpots.push_back({"details of " + table.name, "permission denied", table.missingGrant});

    QStringList names = knownQueues(table);
    if (names.size() > queueLimit) {
        const auto depth = [&](const QString& name) { return figures[name].ready.ifKnown().value_or(0); };
        std::stable_sort(names.begin(), names.end(), [&](auto& a, auto& b) { return depth(a) > depth(b); });
        names.resize(queueLimit);
        sample.blindSpots.push_back({"some queues of " + table.name, say("only the deepest %1 are shown", queueLimit)});
    }
    for (const QString& name : std::as_const(names)) {
        QueueStats queue = figures[name];
        queue.id = table.queueId(name);
        if (const auto listed = m_listed.find(name); listed != m_listed.end()) {
            queue.paused = listed->second.stats.paused;
            queue.deadLetter = listed->second.stats.deadLetter;
            if (stats.error.isEmpty())
                mergeFigures(queue, listed->second.stats);
        }
        explainUnknowns(queue, table.layout,
                        !stats.error.isEmpty() ? stats.error
                        : !m_failure.isEmpty() ? m_failure
                                               : "the table is too large to scan and no index serves it");
        takeRatesFromCounters(queue, table.layout, stats, names.size() > 1);
        sample.queues.push_back(std::move(queue));
    }
}

QueueStats DepthReader::figuresOfAbsentQueue(const QueueTable& table, const TableStats& stats) const
{
    QueueStats queue =
        m_sawAllQueuesAt ? figuresFromTally(table.layout, nullptr, Quality::Exact, *m_sawAllQueuesAt) : QueueStats();
    explainUnknowns(queue, table.layout, stats.error.isEmpty() ? "its table is too large to scan" : stats.error);
    takeRatesFromCounters(queue, table.layout, stats, true);
    return queue;
}

void DepthReader::readList(PgConnection& connection, const QueueTable& table, Sample& sample)
{
    if (!table.layout.has(Part::QueueList))
        return;
    const auto& list = m_list.ask(connection, [&] { return connection.read({table.layout[Part::QueueList]}); });
    m_listIsComplete = list.isKnown() && !list->empty() && !list->front().flag("partial");
    if (!list.isKnown())
        return sample.blindSpots.push_back({"empty and paused queues of " + table.name, list.reason()});
    m_listed.clear();
    for (const DbRow& row : list.value()) {
        m_listed[row.text("name")] = {{.paused = row.flag("paused"),
                                       .deadLetter = row.flag("dead_letter"),
                                       .running = cachedCount(row, "running", list.readAt()),
                                       .failed = cachedCount(row, "failed", list.readAt())},
                                      row.flag("internal")};
    }
}

QueueFigures DepthReader::count(PgConnection& connection, const QueueTable& table, const TableSize& size)
{
    const Seconds now = steadyNow();
    std::erase_if(m_lastSeen,
                  [&](const auto& entry) { return m_listIsComplete || now - entry.second > drainedQueueStay; });

    QueueFigures figures;
    if (size.isSmall())
        addScan(m_scan.ask(connection, [&] { return scanTable(connection, table); }), table, figures);
    else
        countLarge(connection, table, size, figures);
    return figures;
}

void DepthReader::countLarge(PgConnection& connection, const QueueTable& table, const TableSize& size,
                             QueueFigures& figures)
{
    addFigures(m_probe.ask(connection,
                           [&] {
                               IndexProbe probe(connection, table, size);
                               for (const QString& name : m_listIsComplete || !table.layout.has(Part::Queue)
                                                              ? QStringList()
                                                              : probe.queueNames())
                                   m_lastSeen[name] = steadyNow();
                               return probe.count(probedQueues(table), IndexProbe::shallowLimit);
                           }),
               figures);
    if (!lacksFigures(figures, table.layout))
        return;
    const auto scan = size.isScannable() ? m_rareScan.ask(connection, [&] { return scanTable(connection, table); })
                                         : Reading<QueueFigures>();
    if (!scan.isKnown() || clockNow() - scan.readAt() > 10s)
        sampleAndProbeDeeper(connection, table, size, figures);
    if (size.isScannable())
        addScan(scan, table, figures);
}

/// A deep backlog is cheaper to sample than to count; a middling one is too rare in a sample.
void DepthReader::sampleAndProbeDeeper(PgConnection& connection, const QueueTable& table, const TableSize& size,
                                       QueueFigures& figures)
{
    addFigures(m_pageSample.ask(connection, [&] { return samplePages(connection, table, size, m_sampledPages); }),
               figures);

    QStringList bounded = probedQueues(table);
    bounded.removeIf([&](const QString& name) {
        const auto found = figures.find(name);
        if (found == figures.end())
            return true;
        const QueueStats& queue = found->second;
        const auto counts = {queue.ready, queue.scheduled, queue.running, queue.failed};
        return std::none_of(counts.begin(), counts.end(), [](const Count& count) {
            return count.quality() == Quality::AtLeast && count.value() >= IndexProbe::shallowLimit;
        });
    });
    if (!bounded.isEmpty())
        addFigures(
            m_deepProbe.ask(connection,
                            [&] { return IndexProbe(connection, table, size).count(bounded, IndexProbe::deepLimit); }),
            figures);

    const auto anyReadyIs = [&](Quality quality) {
        return std::any_of(figures.begin(), figures.end(),
                           [&](const auto& entry) { return entry.second.ready.quality() == quality; });
    };
    if (anyReadyIs(Quality::AtLeast))
        m_sampledPages = mostSampledPages;
    else if (!anyReadyIs(Quality::Estimate))
        m_sampledPages = fewestSampledPages;
}

QStringList DepthReader::probedQueues(const QueueTable& table) const
{
    if (!table.layout.has(Part::Queue))
        return {QString()};
    // Rows without a queue's name are beyond an index on it, and a name that is not valid text cannot be sent back.
    QStringList names = knownQueues(table);
    names.removeIf([](const QString& name) { return name.isEmpty() || name.contains(QChar::ReplacementCharacter); });
    return names;
}

/// A scan also proves that the queues it did not meet are empty.
void DepthReader::addScan(const Reading<QueueFigures>& scan, const QueueTable& table, QueueFigures& figures)
{
    addFigures(scan, figures);
    if (!scan.isKnown() || scan->size() > queueLimit || clockNow() - scan.readAt() > oldestUsefulFigure)
        return;
    m_sawAllQueuesAt = scan.readAt();
    for (const QString& name : knownQueues(table)) {
        if (!scan->contains(name))
            mergeFigures(figures[name], figuresFromTally(table.layout, nullptr, Quality::Exact, scan.readAt()));
    }
}

void DepthReader::addFigures(const Reading<QueueFigures>& found, QueueFigures& figures)
{
    if (!found.isKnown()) {
        m_failure = found.reason();
        return;
    }
    if (clockNow() - found.readAt() > oldestUsefulFigure) {
        m_failure = "too dear to read more often";
        return;
    }
    for (const auto& [name, queue] : found.value()) {
        mergeFigures(figures[name], queue);
        const bool hasJobs = queue.ready.ifKnown().value_or(0) + queue.scheduled.ifKnown().value_or(0) +
                                 queue.running.ifKnown().value_or(0) >
                             0;
        if (!m_listIsComplete && (hasJobs || !m_lastSeen.contains(name)))
            m_lastSeen[name] = steadyNow();
    }
}

QStringList DepthReader::knownQueues(const QueueTable& table) const
{
    QStringList names;
    for (const auto& [name, listed] : m_listed) {
        if (!listed.internal)
            names << name;
    }
    for (const auto& entry : m_lastSeen) {
        if (!m_listed.contains(entry.first))
            names << entry.first;
    }
    // A table with no queue in it yet still has vacuum figures to show, under its own name.
    if (names.isEmpty() || !table.layout.has(Part::Queue))
        return {QString()};
    return names;
}

} // namespace qs
