#include "models/stores/sql/tablereader.h"

#include "models/jobs/errorpattern.h"

namespace qs {

/// Errors that differ only in their ids and addresses are one. They stay in order, the lately commonest first.
static std::vector<ErrorCount> groupedByPattern(const std::vector<ErrorCount>& errors)
{
    constexpr size_t mostKept = 100;
    std::vector<ErrorCount> groups;
    QHash<QString, size_t> places;
    for (const ErrorCount& error : errors) {
        const QString pattern = errorPatternOf(error.error);
        if (const auto place = places.constFind(pattern); place != places.constEnd()) {
            ErrorCount& group = groups[*place];
            group = {pattern, group.jobs + error.jobs, group.lastMinute + error.lastMinute};
        } else {
            places[pattern] = groups.size();
            groups.push_back(error);
        }
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const ErrorCount& each) { return std::pair(each.lastMinute, each.jobs); });
    groups.resize(std::min(groups.size(), mostKept));
    return groups;
}

TableReader::TableReader(QueueTable table, std::unique_ptr<JobCounter> counter, const LibraryHooks& libraries)
    : m_table(std::move(table)), m_queues(std::move(counter)), m_status(libraries.readerFor(m_table))
{
}

TableFigures TableReader::counted(TableStats stats, Instant now, std::vector<BlindSpot>& blindSpots)
{
    TableFigures figures{&m_table, std::move(stats)};
    m_queues.noteQueues(m_table, m_blocked.queues(), now);
    figures.queues = m_queues.queues(m_table, now, figures.stats, blindSpots);
    return figures;
}

void TableReader::addDetails(TableFigures& figures, Instant now, std::vector<BlindSpot>& blindSpots)
{
    m_status.complete(m_table, figures.stats, now, blindSpots);
    m_registry.complete(m_table, figures.stats, blindSpots);
    m_clock.complete(m_table, figures.stats);
    const auto complete = [&](QueueStats& queue) {
        m_blocked.complete(m_table, queue, now);
        m_attempts.complete(m_table, queue, now);
        m_times.complete(m_table, queue, now);
        m_mix.complete(queue);
        queue.errors = groupedByPattern(queue.errors);
    };
    std::ranges::for_each(figures.queues.listed, complete);
    complete(figures.queues.absent);
    m_blocked.addBlindSpots(m_table, blindSpots);
    m_attempts.addBlindSpots(m_table, blindSpots);
}

} // namespace qs
