#pragma once

#include "models/stores/sql/search/jobsql.h"
#include "models/stores/storesession.h"

#include <QTemporaryFile>

#include <stop_token>

namespace qs {

/// Jobs of one queue that were in the same state.
struct JobChunk {
    /// QueueTable::reference.
    QString table;
    QString queue;
    JobState state = JobState::Other;
    QStringList ids;
};

/// The jobs that an operation applied to at its preview. Their ids are in a temporary file, so any number fits.
class JobSelection
{
public:
    /// Searches. Throws an Error if it is stopped or cannot write the file.
    JobSelection(StoreSession& session, const std::vector<JobTable>& tables, JobOperation operation,
                 const JobFilter& filter, const std::stop_token& stop);

    void forEachChunk(const std::function<void(const JobChunk&)>& take);

    qint64 jobs = 0;
    /// Matches that were left out because a worker holds them, or they are running and were not named.
    qint64 held = 0;
    /// Of the payloads, where the operation deletes them.
    qint64 payloadBytes = 0;
    /// By QueueTable::reference: its first chunk, cut to one id.
    std::map<QString, JobChunk> tables;
    std::map<QueueId, qint64> queues;
    std::vector<Job> examples;
    /// Why jobs that match in other tables cannot take it.
    QStringList whyUnavailable;
    QStringList problems;

private:
    void take(const JobSql& sql, const Reply& reply, const QString& errorPattern);

    QTemporaryFile m_file;
};

} // namespace qs
