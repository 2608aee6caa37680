#include "models/presenters/joblist.h"

#include "models/presenters/jobtables.h"

namespace qs {

QString jobRowKey(const JobRef& job)
{
    return QStringList{job.queue.table, job.queue.name, job.id}.join('\n');
}

static Cell jobStateCell(const Job& job)
{
    // "Finished" and "other" each cover several of the library's states.
    const bool isVague = job.state == JobState::Finished || job.state == JobState::Other;
    const QString text = isVague && !job.status.isEmpty() ? job.status : jobStateName(job.state);
    return job.state == JobState::Failed ? Cell(Health::Critical, text) : Cell(text);
}

static QString whyNoJobIsListed(const JobMatches& matches)
{
    if (matches.isComplete)
        return "No job matches.";
    if (!matches.problems.isEmpty())
        return matches.problems.join(' ');
    return matches.hasEnded ? "Nothing was found before the search stopped. Not all jobs were searched." : "Searching…";
}

Table jobListTable(const JobMatches& matches, const JobFilter& filter)
{
    const bool showsQueue = filter.queue.isEmpty();
    const bool showsKind = std::ranges::any_of(
        matches.jobs, [](const Job& job) { return !job.kind.isEmpty() && job.kind != job.queue.name; });
    Table table{{"Id", "State"}, {}, whyNoJobIsListed(matches)};
    if (showsQueue)
        table.columns << "Queue";
    if (showsKind)
        table.columns << "Kind";
    table.columns << "Created"
                  << "Attempts"
                  << "Error";

    for (const Job& job : matches.jobs) {
        std::vector<Cell> cells{job.id, jobStateCell(job)};
        if (showsQueue)
            cells.emplace_back(job.queue.name);
        if (showsKind)
            cells.emplace_back(job.kind);
        cells.push_back(job.createdAt ? Cell(formatClock(*job.createdAt), epochSeconds(*job.createdAt)) : Cell("–", 0));
        cells.push_back(job.attempts ? Cell(*job.attempts) : Cell("–", -1));
        cells.emplace_back(job.error);
        table.rows.push_back({jobRowKey(job.ref()), std::move(cells)});
    }
    return table;
}

Table jobGroupTable(const JobMatches& matches, JobGrouping grouping)
{
    std::vector<JobShare> byState;
    for (const auto& [state, jobs] : matches.byState)
        byState.push_back({jobStateName(state), jobs});
    Table table = grouping == JobGrouping::State   ? shareTable("By state", byState)
                  : grouping == JobGrouping::Error ? shareTable("By error", matches.byError)
                                                   : shareTable("By kind", matches.byKind);
    table.whenEmpty = matches.isComplete ? "None" : "None so far";
    if (!matches.isComplete) {
        for (Row& row : table.rows)
            row.cells.front().text = withQuality(Quality::AtLeast, row.cells.front().text);
    }
    return table;
}

QString groupOf(const JobFilter& filter, JobGrouping grouping)
{
    if (grouping == JobGrouping::State)
        return filter.state ? jobStateName(*filter.state) : QString();
    return grouping == JobGrouping::Error ? filter.errorPattern : filter.kind;
}

JobFilter withGroup(JobFilter filter, JobGrouping grouping, const QString& key)
{
    if (grouping != JobGrouping::State)
        (grouping == JobGrouping::Error ? filter.errorPattern : filter.kind) = key;
    else if (const qsizetype state = jobStateNames.indexOf(key); state >= 0)
        filter.state = static_cast<JobState>(state);
    else
        filter.state.reset();
    return filter;
}

QString searchStatus(const JobMatches& matches)
{
    const QString jobs = formatCount(matches.matched, "job");
    const QString listed = matches.matched > std::ssize(matches.jobs)
                               ? say(" The newest %1 are listed.", formatCount(std::ssize(matches.jobs)))
                               : QString();
    const int percent = std::min(99, static_cast<int>(matches.fractionSearched * 100));
    if (matches.isComplete)
        return matches.matched == 0 ? "No job matches."
                                    : jobs + (matches.matched == 1 ? " matches." : " match.") + listed;
    if (!matches.hasEnded)
        return say("Searching: %1% done, %2 so far.", percent, jobs);
    if (!matches.problems.isEmpty())
        return say("The search is not complete; it found %1.%2", jobs, listed);
    return say("Stopped at %1% of the search, with %2 so far.%3", percent, jobs, listed);
}

} // namespace qs
