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
    /// A worker holds them, and is told to stop.
    bool isStop = false;
};

/// What to select jobs for.
struct SelectionRequest {
    JobOperation operation;
    JobFilter filter;
    std::vector<FieldEdit> edits;
    /// Jobs to leave out, each as JobSelection::keyOf().
    QSet<QString> done;
};

/// The jobs that an operation applied to at its preview. Their ids are in a temporary file, so any number fits.
class JobSelection
{
public:
    /// Searches. Throws an Error if it is stopped, cannot write the file, or meets a job that cannot take the edits.
    JobSelection(StoreSession& session, const std::vector<JobTable>& tables, const SelectionRequest& request,
                 const std::stop_token& stop);

    static QString keyOf(const QString& table, const QString& queue, const QString& id);

    void forEachChunk(const std::function<void(const JobChunk&)>& take);

    qint64 jobs = 0;
    /// Matches that were left out because a worker holds them, or they are running and were not named.
    qint64 held = 0;
    /// Among those: the running ones that were named.
    qint64 heldAndNamed = 0;
    /// Among the jobs: those whose worker is told to stop.
    qint64 stopped = 0;
    /// Matches that were left out as done.
    qint64 done = 0;
    /// Of the payloads, where the operation deletes or edits them.
    qint64 payloadBytes = 0;
    /// By QueueTable::reference: its first chunk, cut to one id.
    std::map<QString, JobChunk> tables;
    std::map<QueueId, qint64> queues;
    /// With edits, each has its payload as it is stored.
    std::vector<Job> examples;
    /// Why jobs that match in other tables cannot take it.
    QStringList whyUnavailable;
    QStringList problems;

private:
    void take(const JobSql& sql, const Reply& reply, const SelectionRequest& request);

    QTemporaryFile m_file;
};

} // namespace qs
