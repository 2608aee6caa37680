#pragma once

#include "models/sample/queuestats.h"

namespace qs {

enum class JobState { Ready, Running, Failed };

struct JobQuery {
    static constexpr int pageSize = 50;
    /// A list or breakdown covers this many jobs at most.
    static constexpr int reach = 20'000;

    QueueId queue;
    JobState state = JobState::Ready;
    int page = 0;
    /// Looks this job up instead, whatever its state.
    QString id;
    /// Otherwise they are not even read.
    bool withPayloads = false;
};

struct Job {
    QString id;
    QString kind;
    QString state;
    /// Since it came due, started or failed.
    std::optional<Seconds> age;
    QString error;
    QString payload;
};

struct JobShare {
    QString name;
    qint64 jobs = 0;
};

struct JobPage {
    /// Oldest first.
    std::vector<Job> jobs;
    Count total;
    std::vector<JobShare> byKind;
    std::vector<JobShare> byError;
};

} // namespace qs
