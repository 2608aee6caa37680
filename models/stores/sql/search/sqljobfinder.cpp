#include "models/stores/sql/search/sqljobfinder.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/jobs/jobmasking.h"
#include "models/jobs/matchcollector.h"
#include "models/stores/sql/search/jobscan.h"
#include "models/text/secrets.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

namespace qs {

namespace {

constexpr int longestErrorInDetail = 100'000;

Statement detailStatement(const JobSql& sql, const QString& where, bool withPayload)
{
    const JobColumns& jobs = sql.table().layout.jobs;
    SqlPieces pieces = sql.columns();
    pieces.insert({{"table", sql.table().reference},
                   {"job", where},
                   {"error", sql.asText(jobs.error.orElse("NULL"), longestErrorInDetail)},
                   {"due_age", sql.ageOf(jobs.dueAt.orElse("NULL"))},
                   {"started_age", sql.ageOf(jobs.startedAt.orElse("NULL"))},
                   {"finished_age", sql.ageOf(jobs.finishedAt.orElse("NULL"))},
                   {"worker", sql.asText(jobs.worker.orElse("NULL"))},
                   {"payload", withPayload ? sql.asText(sql.payload(), Job::longestPayload) : "NULL"}});
    return {sqlFile("jobs/detail", pieces)};
}

/// Empty rather than null where the job has none, since null means that it was not read.
QString payloadFrom(const DbRow& row)
{
    return QString("").append(row.text("qs_payload"));
}

/// As the server prints a time, or as a library keeps one in JSON. One without a zone is in the table's.
std::optional<Instant> instantFrom(QString text, const QString& zone)
{
    static const QRegularExpression shortOffset(R"((:\d\d(?:\.\d+)?[-+]\d\d)$)");
    QDateTime time = QDateTime::fromString(text.replace(' ', 'T').replace(shortOffset, "\\1:00"), Qt::ISODateWithMs);
    if (time.timeSpec() == Qt::LocalTime)
        time.setTimeZone(zone.isEmpty() ? QTimeZone::utc() : QTimeZone(zone.toUtf8()));
    return time.isValid() ? std::optional(Instant(std::chrono::milliseconds(time.toMSecsSinceEpoch()))) : std::nullopt;
}

void addHistory(StoreSession& session, const JobSql& sql, const QString& where, bool withPayload, JobDetail& detail)
{
    const Layout& layout = sql.table().layout;
    const auto rowsOf = [&](const SqlPart& query, const char* what) {
        const Answer answer = query ? session.tryRead({fillSql(query.text, {{"job", where}})}) : Answer();
        if (answer.error)
            detail.problems << say("Its %1 could not be read: %2.", what, answer.error->message());
        return answer.rows;
    };
    for (const DbRow& row : rowsOf(layout.listing.attemptList, "attempts")) {
        detail.attempts.push_back({row.maybeInteger("attempt"), instantFrom(row.text("at"), layout.timeZone),
                                   row.text("worker"), row.text("error"), row.text("stack")});
    }
    for (const DbRow& row : rowsOf(layout.listing.facts, "details")) {
        const bool isPrivate = row.flag("private");
        if (!row.isNull("value") && (withPayload || !isPrivate))
            detail.facts.push_back({row.text("label"), row.text("value"), isPrivate});
    }
}

} // namespace

SqlJobFinder::SqlJobFinder(std::unique_ptr<StoreSession> session, Dialect dialect,
                           const std::vector<SystemDescription>& systems)
    : m_session(std::move(session)), m_tables(m_session->ask(jobTablesQuery(dialect, systems)))
{
    if (m_tables.empty())
        throw Error("no queue was found in this database");
}

JobMatches SqlJobFinder::search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink)
{
    std::map<QString, OperationOffers> operations;
    for (const JobTable& jobs : m_tables) {
        if (!jobs.isArchive && JobSql(jobs).queuesNamed(search.filter))
            operations.try_emplace(jobs.table.mainTable, offersOf(jobs));
    }
    MatchCollector collector(search);
    const auto soFar = [&](const ScanProgress& progress) {
        JobMatches matches = collector.matches();
        matches.fractionSearched = progress.fraction;
        matches.isComplete = progress.isComplete;
        matches.problems = progress.problems;
        matches.operations = operations;
        return matches;
    };
    // One offset for the whole search, so that jobs made at the same moment keep their order.
    std::optional<Seconds> clockOffset;
    const JobScan scan{
        .statement =
            [&](const JobSql& sql, const RowRange& range) {
                SqlPieces pieces = sql.columns();
                pieces.insert({{"from", range.from}, {"where", range.where}, {"limit", QString::number(search.limit)}});
                return sqlFile("jobs/search", pieces);
            },
        .take =
            [&](const JobSql& sql, const Reply& reply) {
                const DbRows& rows = reply.rows();
                const Instant serverTime{Seconds(reply.serverTime)};
                clockOffset = clockOffset.value_or(reply.at - serverTime);
                for (const DbRow& row : rows) {
                    Job job = sql.jobFrom(row, serverTime + *clockOffset);
                    if (const qint64 jobs = row.integer("qs_jobs"); jobs > 0)
                        collector.count(job, jobs);
                    else
                        collector.list(std::move(job));
                }
            },
        .report =
            [&](const ScanProgress& progress) {
                if (sink)
                    sink(soFar(progress));
            },
        .timeLimit = search.timeLimit};
    JobMatches matches = soFar(scan.run(*m_session, m_tables, search.filter, stop));
    if (search.withPayloads)
        addPayloads(matches, search.revealsSecrets, stop);
    matches.hasEnded = true;
    return matches;
}

void SqlJobFinder::addPayloads(JobMatches& matches, bool revealsSecrets, const std::stop_token& stop)
{
    constexpr qsizetype jobsInStatement = 50;
    std::map<QueueId, QHash<QString, Job*>> wanted;
    for (Job& job : matches.jobs)
        wanted[job.queue][job.id] = &job;
    for (const auto& [queue, jobs] : wanted) {
        const QStringList ids = jobs.keys();
        for (const JobTable& table : m_tables) {
            if (table.table.mainTable != queue.table)
                continue;
            const JobSql sql(table);
            for (qsizetype first = 0; first < ids.size() && !stop.stop_requested(); first += jobsInStatement) {
                const QString where = sql.among(queue.name, ids.mid(first, jobsInStatement));
                for (const DbRow& row : m_session->tryRead(detailStatement(sql, where, true)).rows) {
                    Job* job = jobs.value(row.text("qs_id"));
                    if (!job)
                        continue;
                    job->payload = revealsSecrets ? payloadFrom(row) : maskSecrets(payloadFrom(row));
                    if (revealsSecrets)
                        job->error = row.text("qs_error").left(Job::listedErrorLength);
                }
            }
        }
    }
    const auto unread = std::ranges::count_if(matches.jobs, [](const Job& job) { return job.payload.isNull(); });
    if (unread > 0)
        matches.problems << say("The payloads of %1 could not be read.", formatCount(unread, "job"));
}

JobDetail SqlJobFinder::detail(const JobRef& job, bool withPayload)
{
    std::optional<SqlError> failure;
    for (const JobTable& table : m_tables) {
        if (table.table.mainTable != job.queue.table)
            continue;
        const JobSql sql(table);
        const QString where = sql.among(job.queue.name, {job.id});
        const Reply reply = m_session->run({Batch{{detailStatement(sql, where, withPayload)}}}).front();
        const Answer& answer = reply.answers.front();
        if (answer.rows.empty()) {
            failure = failure ? failure : answer.error;
            continue;
        }
        const DbRow& row = answer.rows.front();
        const auto timeOf = [&](const char* column) {
            const auto age = row.seconds(column);
            return age ? std::optional(reply.at - *age) : std::nullopt;
        };
        JobDetail detail{sql.jobFrom(row, reply.at), timeOf("qs_due_age"), timeOf("qs_started_age"),
                         timeOf("qs_finished_age"), row.text("qs_worker")};
        detail.job.error = row.text("qs_error");
        detail.job.payload = withPayload ? payloadFrom(row) : QString();
        if (detail.job.payload.size() >= Job::longestPayload)
            detail.problems << say("Only the first %1 characters of its payload were read.",
                                   formatCount(Job::longestPayload));
        addHistory(*m_session, sql, where, withPayload, detail);
        return maskedDetail(detail);
    }
    throw Error(failure ? say("Job %1 could not be read: %2.", job.id, failure->message())
                        : say("Job %1 is no longer in %2.", job.id, job.queue.name));
}

} // namespace qs
