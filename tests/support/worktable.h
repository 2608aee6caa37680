#pragma once

#include "tests/support/otherstores.h"
#include "tests/support/programs.h"

#include <map>
#include <mutex>
#include <thread>

namespace qs::test {

/// A queue table on any SQL store, with workers that record what they run, and a data directory of its own for the
/// program. Each job has a token that no other has had. One in five fails its first run; a job that succeeds is
/// deleted.
class WorkTable
{
public:
    struct Runs {
        int failed = 0;
        int succeeded = 0;
    };

    /// Replaces the table. On SQLite its ids are reused.
    explicit WorkTable(AnyStore& store, const QString& tableOptions = {});

    static QString description();
    static bool failsFirst(int token) { return token % 5 == 0; }

    /// Returns the first of their tokens.
    int enqueue(const QString& kind, int jobs);
    qint64 count(const QString& condition = "true");
    /// Runs `queuescope jobs` with JSON output, and with a fault of tests/faults/faults.cpp.
    Finished jobs(const QStringList& arguments, const QString& fault = {}, const QString& url = {}) const;
    /// The same with --apply. Gives the status and the message.
    QString apply(const QStringList& arguments, const QString& fault = {}, const QString& url = {}) const;
    QString dataPath(const QString& name) const { return m_home.filePath("queuescope/" + name); }

    void startWorkers(std::chrono::milliseconds jobTime);
    void stopWorkers() { m_workers.clear(); }
    /// Runs every job that is ready.
    void drain();
    /// By token. Call it while no worker runs.
    const std::map<int, Runs>& runs() const { return m_runs; }

private:
    std::unique_ptr<SqlLink> connect(std::unique_ptr<PgConnection>& postgres) const;
    /// Returns whether it found a job.
    bool workOnce(SqlLink& link, int worker, int most);

    AnyStore& m_store;
    QTemporaryDir m_home;
    int m_nextToken = 1;
    std::mutex m_mutex;
    std::map<int, Runs> m_runs;
    std::vector<std::jthread> m_workers;
};

} // namespace qs::test
