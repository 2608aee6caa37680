#pragma once

#include "models/figures/joboperation.h"
#include "models/figures/queuestats.h"

#include <memory>

namespace qs {

enum class JobState { Ready, Scheduled, Blocked, Running, Failed, Finished, Other };

inline const QStringList jobStateNames{"ready", "scheduled", "blocked", "running", "failed", "finished", "other"};

inline QString jobStateName(JobState state)
{
    return jobStateNames[static_cast<int>(state)];
}

struct JobRef {
    QueueId queue;
    QString id;

    bool operator==(const JobRef&) const = default;
};

/// The keys that lead to a value in a JSON payload. In an array, a key is a place from 0.
using FieldPath = QStringList;

/// A payload's field equals this, as a number or as text. In double quotes it is only text.
struct FieldMatch {
    FieldPath path;
    QString value;

    bool operator==(const FieldMatch&) const = default;
};

/// A change to one field of a payload.
struct FieldEdit {
    FieldPath path;
    /// Empty to remove the field.
    QString json;
    /// The path starts at the top of the payload, even where the library keeps the job's arguments further in.
    bool isFromTop = false;

    bool operator==(const FieldEdit&) const = default;
};

/// A time as the user gave it. "1h" stays relative, so that the same command finds its run again.
struct TimeBound {
    std::optional<Seconds> ago;
    Instant at;

    bool operator==(const TimeBound&) const = default;
};

/// Which jobs are meant. Its parts combine, and an empty one holds for every job.
struct JobFilter {
    /// As in QueueId.
    QString table;
    /// Its name, or SCHEMA.NAME.
    QString queue;
    std::optional<JobState> state;
    QString kind;
    /// Text to find in the error and in the payload, in any case.
    QString error;
    QString payload;
    /// One of JobMatches::byError.
    QString errorPattern;
    QString id;
    /// Since it was created.
    std::optional<Seconds> olderThan;
    /// Only these.
    std::vector<JobRef> picked;
    std::vector<FieldMatch> fields;
    /// Of its latest event, such as its failure.
    std::optional<TimeBound> since;
    std::optional<TimeBound> until;

    /// As a phrase: `failed jobs in emails whose error has "timeout"`. It has no value from a payload.
    QString describe() const;
    bool operator==(const JobFilter&) const = default;
};

struct JobSearch {
    static constexpr int longestList = 100'000;

    JobFilter filter;
    /// How many of the newest matches to list. All are counted.
    int limit = 100;
    /// Otherwise they are not even read.
    bool withPayloads = false;
    /// With the payloads: they and the listed errors come as they are stored. Never keep what such a search finds.
    bool revealsSecrets = false;
    /// It stops after this long, and is then not complete.
    Seconds timeLimit = 1h;
};

struct Job {
    /// The longest error that a list holds, in characters; a detail has all of it.
    static constexpr int listedErrorLength = 500;
    /// The most of a payload that is read, in characters.
    static constexpr int longestPayload = 16'000'000;

    QueueId queue;
    QString id;
    QString kind;
    JobState state = JobState::Other;
    /// The library's own word for its state; may be empty.
    QString status;
    std::optional<qint64> attempts;
    /// By this machine's clock.
    std::optional<Instant> createdAt;
    QString error;
    /// Null unless it was asked for.
    QString payload;

    JobRef ref() const { return {queue, id}; }
};

struct JobShare {
    QString name;
    qint64 jobs = 0;
};

/// What a search has found so far.
struct JobMatches {
    /// Newest first.
    std::vector<Job> jobs;
    /// This and the shares are lower bounds until it is complete.
    qint64 matched = 0;
    /// Largest first. An error is its pattern.
    std::vector<JobShare> byKind;
    std::vector<JobShare> byError;
    std::map<JobState, qint64> byState;

    double fractionSearched = 0;
    /// No more results will come.
    bool hasEnded = false;
    /// Every job was looked at. Only then does no match mean no such job.
    bool isComplete = false;
    /// Why some tables could not be searched, as sentences.
    QStringList problems;
    /// For each table that the filter covers, by QueueId::table.
    std::map<QString, OperationOffers> operations;
};

struct JobAttempt {
    std::optional<qint64> number;
    std::optional<Instant> at;
    QString worker;
    QString error;
    QString stack;
};

struct JobFact {
    QString label;
    QString value;
    /// It is the application's data, as a result is: read only with the payload.
    bool isPrivate = false;
};

/// All that is stored of one job, with its secrets masked.
struct JobDetail {
    Job job;
    std::optional<Instant> dueAt;
    std::optional<Instant> startedAt;
    std::optional<Instant> finishedAt;
    QString worker;
    /// Oldest first.
    std::vector<JobAttempt> attempts;
    /// What blocks it, where a dead letter came from, its keys and so on.
    std::vector<JobFact> facts;
    /// Why parts of it could not be read, as sentences.
    QStringList problems;
    /// The same with its secrets, for the user who asks to see them. Null if it has none, or its payload was not read.
    std::shared_ptr<const JobDetail> revealed;
};

} // namespace qs
