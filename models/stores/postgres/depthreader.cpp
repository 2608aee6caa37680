#include "models/stores/postgres/depthreader.h"

#include "models/sample/format.h"
#include "models/stores/postgres/indexprobe.h"
#include "models/stores/postgres/pagesample.h"

namespace qs {

namespace {

constexpr Seconds drainedQueueStay = 10min;
constexpr Seconds oldestUsefulFigure = 5min;

QueueFigures scanTable(PgConnection& connection, const QueueTable& table)
{
    QueueFigures figures;
    for (const PgRow& row : connection.read({tallyEverything(table, table.name)}))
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
Count cachedCount(const PgRow& row, const char* column)
{
    const auto value = row.maybeInteger(column);
    const auto ago = row.seconds("counted_ago");
    return value && ago && *ago < oldestUsefulFigure ? Count(*value, Quality::Estimate, clockNow() - *ago) : Count();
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
    try {
        if (table.readable)
            figures = count(connection, table, readSizeAndList(connection, table, sample));
        else
            m_failure = "permission denied";
    } catch (const SqlError& error) {
        stats.isLocked = error.isLockTimeout();
        m_failure = error.isLockTimeout() ? lockedReason.toString() : error.message();
    }
    if (figures.empty())
        stats.error = m_failure;
    if (!stats.error.isEmpty())
        sample.blindSpots.push_back({"jobs in " + table.name, stats.error, table.missingGrant});
    else if (!table.missingGrant.isEmpty())
        sample.blindSpots.push_back({"details of " + table.name, "permission denied", table.missingGrant});

    QStringList names = knownQueues(table);
    if (names.size() > queueLimit) {
        const auto depth = [&](const QString& name) { return figures[name].ready.valueOr(0); };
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
                        stats.error.isEmpty() ? "the table is too large to scan and no index serves it" : stats.error);
        takeRatesFromCounters(queue, table.layout, stats, names.size() > 1);
        sample.queues.push_back(std::move(queue));
    }
}

DepthReader::TableSize DepthReader::readSizeAndList(PgConnection& connection, const QueueTable& table, Sample& sample)
{
    std::vector<Statement> statements{table.aboutPartitions("postgres/partition_pages")};
    if (table.layout.has(Part::QueueList))
        statements.push_back({table.layout[Part::QueueList]});
    const auto answers = connection.readAll(statements);

    TableSize size;
    for (const PgRow& row : answers[0].get()) {
        const qint64 pages = row.integer("pages");
        size.pages += pages;
        size.largestPartitionPages = std::max(size.largestPartitionPages, pages);
        if (pages > smallTablePages / 10)
            size.largePartitions << row.text("relname");
    }
    if (answers.size() < 2)
        return size;
    const Answer& list = answers[1];
    m_listIsComplete = !list.error && !list.rows.empty() && !list.rows[0].flag("partial");
    if (list.error) {
        sample.blindSpots.push_back({"empty and paused queues of " + table.name, list.error->message()});
        return size;
    }
    m_listed.clear();
    for (const PgRow& row : list.rows) {
        m_listed[row.text("name")] = {{.paused = row.flag("paused"),
                                       .deadLetter = row.flag("dead_letter"),
                                       .running = cachedCount(row, "running"),
                                       .failed = cachedCount(row, "failed")},
                                      row.flag("internal")};
    }
    return size;
}

QueueFigures DepthReader::count(PgConnection& connection, const QueueTable& table, const TableSize& size)
{
    const Seconds now = steadyNow();
    std::erase_if(m_lastSeen,
                  [&](const auto& entry) { return m_listIsComplete || now - entry.second > drainedQueueStay; });

    QueueFigures figures;
    m_pages = size.pages;
    if (size.pages <= smallTablePages)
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
                               IndexProbe probe(connection, table, size.largePartitions);
                               if (!table.layout.has(Part::Queue))
                                   return probe.count({QString()});
                               for (const QString& name : m_listIsComplete ? QStringList() : probe.queueNames())
                                   m_lastSeen[name] = steadyNow();
                               // Rows without a queue's name are beyond an index on it.
                               QStringList names = knownQueues(table);
                               names.removeAll(QString());
                               return probe.count(names);
                           }),
               figures);
    if (lacksFigures(figures, table.layout) && size.pages <= scannablePages) {
        const auto& scan = m_rareScan.ask(connection, [&] { return scanTable(connection, table); });
        addScan(scan, table, figures);
    }
    if (lacksFigures(figures, table.layout)) {
        addFigures(
            m_pageSample.ask(connection, [&] { return samplePages(connection, table, size.largestPartitionPages); }),
            figures);
    }
}

/// A scan also proves that the queues it did not meet are empty.
void DepthReader::addScan(const Reading<QueueFigures>& scan, const QueueTable& table, QueueFigures& figures)
{
    addFigures(scan, figures);
    if (!scan.isKnown() || scan->size() > queueLimit || clockNow() - scan.readAt() > oldestUsefulFigure)
        return;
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
    if (clockNow() - found.readAt() > oldestUsefulFigure)
        return;
    for (const auto& [name, queue] : found.value()) {
        mergeFigures(figures[name], queue);
        const bool hasJobs = queue.ready.valueOr(0) + queue.scheduled.valueOr(0) + queue.running.valueOr(0) > 0;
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
