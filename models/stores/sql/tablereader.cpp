#include "models/stores/sql/tablereader.h"

#include "models/jobs/errorpattern.h"
#include "models/text/secrets.h"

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

void TableReader::prepareErrors(Round& round, const Changes& changes, std::span<const QueueStats> queues, bool canFind,
                                std::function<Query<DbRows>()> make)
{
    const auto hasFailed = [](const QueueStats& queue) { return jobsSeen(queue.failed) > 0; };
    if (!m_table.layout.jobs.error || !canFind || std::ranges::none_of(queues, hasFailed))
        return m_errors.forget();
    m_errors.offer(round, changes, std::move(make),
                   [this](const DbRows&, const Reply& reply) { m_errors.expireAt(reply.at + 1min); });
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
    QHash<QString, std::vector<ErrorCount>> errors;
    for (const DbRow& row : m_errors.answer().valueOr({})) {
        errors[m_table.queueId(row.name("queue")).name].push_back(
            {maskSecrets(row.text("error")), row.integer("jobs"), row.integer("last_minute")});
    }
    const auto complete = [&](QueueStats& queue) {
        m_blocked.complete(m_table, queue, now);
        m_attempts.complete(m_table, queue, now);
        m_times.complete(m_table, queue, now);
        m_mix.complete(queue);
        queue.errors = groupedByPattern(errors.value(queue.id.name));
    };
    std::ranges::for_each(figures.queues.listed, complete);
    complete(figures.queues.absent);
    noteFailure(m_errors, "the errors", m_table, blindSpots);
    m_blocked.addBlindSpots(m_table, blindSpots);
    m_attempts.addBlindSpots(m_table, blindSpots);
}

} // namespace qs
