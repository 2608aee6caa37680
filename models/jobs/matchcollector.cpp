#include "models/jobs/matchcollector.h"

#include "models/jobs/errorpattern.h"

#include <QSet>

namespace qs {

static void addShare(QHash<QString, qint64>& shares, const QString& name, qint64 jobs)
{
    constexpr qsizetype mostShares = 2000;
    if (!name.isEmpty())
        shares[shares.size() < mostShares || shares.contains(name) ? name : otherSharesName.toString()] += jobs;
}

static std::vector<JobShare> largestFirst(const QHash<QString, qint64>& shares)
{
    std::vector<JobShare> sorted;
    for (auto each = shares.begin(); each != shares.end(); ++each)
        sorted.push_back({each.key(), each.value()});
    std::sort(sorted.begin(), sorted.end(),
              [](const JobShare& a, const JobShare& b) { return std::tie(b.jobs, a.name) < std::tie(a.jobs, b.name); });
    return sorted;
}

void MatchCollector::count(const Job& like, qint64 jobs)
{
    const QString pattern = errorPatternOf(like.error);
    if (!m_pattern.isEmpty() && pattern != m_pattern)
        return;
    m_matched += jobs;
    m_states[like.state] += jobs;
    addShare(m_kinds, like.kind, jobs);
    addShare(m_errors, pattern, jobs);
}

void MatchCollector::list(Job job)
{
    if (m_pattern.isEmpty() || errorPatternOf(job.error) == m_pattern)
        m_jobs.push_back(std::move(job));
    if (std::ssize(m_jobs) > 2 * m_limit)
        keepNewest();
}

void MatchCollector::keepNewest()
{
    // A job that changes during the search may be met twice.
    QSet<std::pair<QueueId, QString>> seen;
    std::erase_if(m_jobs, [&](const Job& job) {
        const qsizetype before = seen.size();
        seen.insert({job.queue, job.id});
        return seen.size() == before;
    });
    std::stable_sort(m_jobs.begin(), m_jobs.end(),
                     [](const Job& a, const Job& b) { return a.createdAt > b.createdAt; });
    m_jobs.resize(std::min(std::ssize(m_jobs), static_cast<std::ptrdiff_t>(m_limit)));
}

JobMatches MatchCollector::matches()
{
    keepNewest();
    return {m_jobs, m_matched, largestFirst(m_kinds), largestFirst(m_errors), m_states};
}

} // namespace qs
