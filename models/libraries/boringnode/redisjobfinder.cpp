#include "models/libraries/boringnode/redisjobfinder.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/jobs/jobfiltering.h"
#include "models/jobs/jobmasking.h"
#include "models/jobs/matchcollector.h"
#include "models/text/secrets.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace qs {

namespace {

/// The replies to the commands that describe() sends for one job.
enum JobReply { ActiveRecord, FailedRecord, CompletedRecord, Overlay, PendingScore, DelayedScore, RepliesPerJob };

QJsonObject objectIn(const QString& text)
{
    return QJsonDocument::fromJson(text.toUtf8()).object();
}

std::optional<Instant> instantOfMs(double milliseconds)
{
    return milliseconds > 0 ? std::optional(Instant(Seconds(milliseconds / 1000))) : std::nullopt;
}

void addState(JobDetail& detail, const RedisReply* replies)
{
    Job& job = detail.job;
    const auto has = [&](JobReply which) { return !replies[which].text.isNull(); };
    const auto become = [&](JobState state, const char* status) {
        job.state = state;
        job.status = status;
    };
    if (has(ActiveRecord)) {
        const QJsonObject record = objectIn(replies[ActiveRecord].text);
        become(JobState::Running, "active");
        detail.startedAt = instantOfMs(record["acquiredAt"].toDouble());
        detail.worker = record["workerId"].toString();
    } else if (has(PendingScore)) {
        become(JobState::Ready, "pending");
        detail.dueAt = instantOfMs(static_cast<double>(replies[PendingScore].integer() % priorityStep));
    } else if (has(DelayedScore)) {
        detail.dueAt = instantOfMs(replies[DelayedScore].text.toDouble());
        become(detail.dueAt > clockNow() ? JobState::Scheduled : JobState::Ready, "delayed");
    } else if (has(FailedRecord) || has(CompletedRecord)) {
        const bool failed = has(FailedRecord);
        const QJsonObject record = objectIn(replies[failed ? FailedRecord : CompletedRecord].text);
        become(failed ? JobState::Failed : JobState::Finished, failed ? "failed" : "completed");
        detail.finishedAt = instantOfMs(record["finishedAt"].toDouble());
        job.error = record["error"].toString();
    }
    for (const auto& time : {detail.dueAt, detail.startedAt, detail.finishedAt})
        job.createdAt = job.createdAt ? job.createdAt : time;
}

OperationOffers noOperationsInRedis()
{
    OperationOffers offers;
    for (int i = 0; i < jobOperationNames.size(); ++i)
        offers[static_cast<JobOperation>(i)] = whyNoOperationsInRedis;
    return offers;
}

} // namespace

RedisJobFinder::RedisJobFinder(const Endpoint& endpoint, const std::stop_token& stop)
    : m_redis(endpoint, stop), m_prefix(keyPrefix(endpoint))
{
}

QString RedisJobFinder::key(const QString& queue, const char* part) const
{
    return say("%1jobs::%2::%3", m_prefix, queue, part);
}

QStringList RedisJobFinder::queuesOf(const JobFilter& filter, const std::stop_token& stop)
{
    if (!filter.queue.isEmpty())
        return {filter.queue};
    RedisQueueFinder finder;
    while (!finder.hasSeenAll && !stop.stop_requested())
        finder.take(m_redis.command(finder.nextCommand(m_prefix, 3000)).toAnswer().texts(), m_prefix);
    return {finder.names.begin(), finder.names.end()};
}

std::vector<JobDetail> RedisJobFinder::describe(const QString& queue, const QStringList& idsAndJobs)
{
    std::vector<QStringList> commands;
    for (qsizetype i = 0; i < idsAndJobs.size(); i += 2) {
        for (const char* part : {"active", "failed", "completed", "metadata"})
            commands.push_back({"HGET", key(queue, part), idsAndJobs[i]});
        for (const char* part : {"pending", "delayed"})
            commands.push_back({"ZSCORE", key(queue, part), idsAndJobs[i]});
    }
    const std::vector<RedisReply> all = commands.empty() ? std::vector<RedisReply>() : m_redis.pipeline(commands);
    if (const auto refused = std::ranges::find(all, true, &RedisReply::isError); refused != all.end())
        throw Error(refused->text);

    std::vector<JobDetail> details;
    for (qsizetype i = 0; i < idsAndJobs.size(); i += 2) {
        if (idsAndJobs[i + 1].isNull())
            continue;
        const RedisReply* replies = &all[static_cast<size_t>(i / 2 * RepliesPerJob)];
        const QJsonObject stored = objectIn(idsAndJobs[i + 1]);
        // The library keeps what changes beside the job, so that it never has to encode the job again.
        const QJsonObject overlay = objectIn(replies[Overlay].text);
        JobDetail& detail = details.emplace_back(
            JobDetail{.job = {.queue = {"boringnode", m_prefix + "jobs", queue},
                              .id = idsAndJobs[i],
                              .kind = stored["name"].toString(),
                              .attempts = overlay["attempts"].toInteger(stored["attempts"].toInteger()),
                              .createdAt = instantOfMs(stored["createdAt"].toDouble()),
                              .payload = overlay["payload"].toString(idsAndJobs[i + 1])},
                      .facts = {{"Priority", QString::number(stored["priority"].toInt(5))}}});
        addState(detail, replies);
    }
    return details;
}

std::vector<JobDetail> RedisJobFinder::readById(const QString& queue, const QStringList& ids)
{
    QStringList idsAndJobs;
    const QStringList jobs = m_redis.command(QStringList{"HMGET", key(queue, "data")} + ids).texts();
    for (qsizetype i = 0; i < ids.size(); ++i)
        idsAndJobs << ids[i] << jobs.value(i);
    return describe(queue, idsAndJobs);
}

JobMatches RedisJobFinder::search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink)
{
    const Seconds began = steadyNow();
    const JobFilter& filter = search.filter;
    const QStringList queues = queuesOf(filter, stop);
    MatchCollector collector(search);
    double stored = 0;
    double seen = 0;
    for (const QString& queue : queues)
        stored += static_cast<double>(m_redis.command({"HLEN", key(queue, "data")}).integer());
    const auto soFar = [&] {
        JobMatches matches = collector.matches();
        matches.fractionSearched = std::min(seen / std::max(stored, 1.0), 0.99);
        matches.operations[m_prefix + "jobs"] = noOperationsInRedis();
        return matches;
    };
    const auto take = [&](std::vector<JobDetail> details) {
        for (JobDetail& detail : details) {
            ++seen;
            Job& job = detail.job;
            if (!passesFilter(job, filter, clockNow()))
                continue;
            const QString storedError = job.error;
            job.error = maskSecrets(storedError).left(Job::listedErrorLength);
            collector.count(job);
            if (search.revealsSecrets)
                job.error = storedError.left(Job::listedErrorLength);
            else
                job.payload = search.withPayloads ? maskSecrets(job.payload) : QString();
            collector.list(std::move(job));
        }
        if (sink)
            sink(soFar());
    };

    const auto mayGoOn = [&] { return !stop.stop_requested() && steadyNow() - began < search.timeLimit; };
    bool isComplete = !stop.stop_requested();
    for (const QString& queue : queues) {
        if (!filter.id.isEmpty()) {
            take(readById(queue, {filter.id}));
            continue;
        }
        QString cursor = "0";
        while ((isComplete = isComplete && mayGoOn())) {
            const RedisReply page = m_redis.command({"HSCAN", key(queue, "data"), cursor, "COUNT", "200"});
            take(describe(queue, page.items.at(1).texts()));
            if (cursor = page.items.at(0).text; cursor == u"0")
                break;
        }
    }
    JobMatches matches = soFar();
    matches.hasEnded = true;
    matches.isComplete = isComplete;
    matches.fractionSearched = isComplete ? 1 : matches.fractionSearched;
    return matches;
}

JobDetail RedisJobFinder::detail(const JobRef& job, bool withPayload)
{
    std::vector<JobDetail> found = readById(job.queue.name, {job.id});
    if (found.empty())
        throw Error(say("Job %1 is no longer in %2.", job.id, job.queue.name));
    if (!withPayload)
        found.front().job.payload = QString();
    return maskedDetail(found.front());
}

} // namespace qs
