#pragma once

#include "models/figures/jobs.h"
#include "models/stores/sql/discovery.h"

namespace qs {

/// Expressions over the rows of one table of jobs, in its dialect. What a user typed goes in only as a literal.
class JobSql
{
public:
    /// The table must outlive it.
    explicit JobSql(const JobTable& jobs) : m_jobs(&jobs) {}

    const JobTable& jobs() const { return *m_jobs; }
    const QueueTable& table() const { return m_jobs->table; }
    Dialect dialect() const { return table().dialect; }

    /// Empty for a table whose rows have no id.
    QString id() const;
    /// The name that a filter gives a queue of this table, without its schema. Empty if it names another table's.
    std::optional<QStringList> queuesNamed(const JobFilter& filter) const;
    /// Empty if no job of this table can match. Throws an Error if the table lacks what the filter asks about.
    std::optional<QString> where(const JobFilter& filter) const;
    QString inQueue(const QString& queue) const;
    QString inState(JobState state) const;
    /// The condition for these jobs of one queue.
    QString among(const QString& queue, const QStringList& ids) const;
    QString literals(const QStringList& texts) const;
    QString payload() const;

    /// {id}, {queue}, {kind}, {state}, {status}, {attempts}, {error} and {age}, each as text but the last.
    SqlPieces columns() const;
    /// Reads those from columns named qs_id and so on.
    Job jobFrom(const DbRow& row, Instant readAt) const;
    QString asText(const QString& expression, int longest = 0) const;
    /// Seconds since that time.
    QString ageOf(const QString& time) const;

private:
    /// The id, or else the row's place.
    QString key() const { return id().isEmpty() ? "ctid" : id(); }
    QString ownCondition(JobState state) const;
    QString createdAt() const;
    QString isLike(const QString& expression, const QString& pattern, bool anyCase) const;
    QString hasText(const QString& expression, const QString& text) const;
    QString hasField(const FieldMatch& field) const;
    /// Whether its latest event is after that time; NULL if it has none.
    QString hasEventSince(const TimeBound& time) const;
    QString amongPicked(const std::vector<JobRef>& picked) const;

    const JobTable* m_jobs;
};

/// For every operation, why these jobs cannot take it; empty if they can.
OperationOffers offersOf(const JobTable& jobs);

} // namespace qs
