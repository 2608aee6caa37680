#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// Gathers what the steps of a search find, in memory that does not grow with the number of matches.
class MatchCollector
{
public:
    explicit MatchCollector(const JobSearch& search) : m_limit(search.limit), m_pattern(search.filter.errorPattern) {}

    /// Counts that many jobs like this one. Both leave out a job whose error is not of the filter's pattern.
    void count(const Job& like, qint64 jobs = 1);
    /// Lists it if it is among the newest.
    void list(Job job);

    qint64 matched() const { return m_matched; }
    /// Its jobs and counts; the rest is for the caller to fill in.
    JobMatches matches();

private:
    void keepNewest();

    qsizetype m_limit;
    QString m_pattern;
    std::vector<Job> m_jobs;
    qint64 m_matched = 0;
    QHash<QString, qint64> m_kinds;
    QHash<QString, qint64> m_errors;
    std::map<JobState, qint64> m_states;
};

/// The name of the share that holds the rest, once there are too many to keep apart.
constexpr QStringView otherSharesName = u"(all others)";

} // namespace qs
