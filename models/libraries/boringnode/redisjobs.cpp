#include "models/libraries/boringnode/redisjobs.h"

#include "models/figures/format.h"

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

} // namespace

QString BoringnodeJobs::key(const QString& queue, const char* part) const
{
    return say("%1jobs::%2::%3", m_prefix, queue, part);
}

QStringList BoringnodeJobs::queues(const std::stop_token& stop)
{
    RedisQueueFinder finder;
    while (!finder.hasSeenAll && !stop.stop_requested())
        finder.take(m_redis.command(finder.nextCommand(m_prefix, 3000)).toAnswer().texts(), m_prefix);
    return {finder.names.begin(), finder.names.end()};
}

std::vector<JobDetail> BoringnodeJobs::describe(const QString& queue, const QStringList& idsAndJobs)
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

std::vector<JobDetail> BoringnodeJobs::page(const QString& queue, QString& cursor)
{
    const RedisReply page = m_redis.command({"HSCAN", key(queue, "data"), cursor, "COUNT", "200"});
    cursor = page.items.at(0).text;
    return describe(queue, page.items.at(1).texts());
}

std::vector<JobDetail> BoringnodeJobs::byId(const QString& queue, const QString& id)
{
    return describe(queue, {id, m_redis.command({"HGET", key(queue, "data"), id}).text});
}

} // namespace qs
