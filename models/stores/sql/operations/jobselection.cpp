#include "models/stores/sql/operations/jobselection.h"

#include "models/figures/format.h"
#include "models/jobs/errorpattern.h"
#include "models/stores/sql/operations/operationsql.h"
#include "models/stores/sql/operations/payloadwriter.h"
#include "models/stores/sql/search/jobscan.h"

#include <QDataStream>

namespace qs {

static constexpr size_t mostExamples = 3;

/// A worker that seems dead may still be at work, so taking its job is never part of a wider request.
static bool mayMeanRunning(const JobFilter& filter)
{
    return filter.state == JobState::Running || !filter.id.isEmpty() || !filter.picked.empty();
}

JobSelection::JobSelection(StoreSession& session, const std::vector<JobTable>& jobTables,
                           const SelectionRequest& request, const std::stop_token& stop)
{
    const JobOperation operation = request.operation;
    const JobFilter& filter = request.filter;
    if (!m_file.open())
        throw Error("Cannot make a temporary file for the list of jobs: " + m_file.errorString());
    const auto whyNot = [&](const JobSql& sql) { return offersOf(sql.jobs()).at(operation); };
    // A copy leaves its original as it is.
    const auto heldIn = [&](const OperationSql& bound) {
        return operation == JobOperation::Clone ? "false" : bound.held();
    };
    const auto leftOut = [&](const OperationSql& bound) {
        return mayMeanRunning(filter) || operation == JobOperation::Clone
                   ? heldIn(bound)
                   : say("(%1 OR %2)", bound.held(), bound.sql.inState(JobState::Running));
    };
    const JobScan scan{.statement =
                           [&](const JobSql& sql, const RowRange& range) {
                               if (!whyNot(sql).isEmpty())
                                   return say("SELECT 1 FROM %1 WHERE %2 LIMIT 1", range.from, range.where);
                               const OperationSql bound(sql.jobs(), operation);
                               SqlPieces pieces = sql.columns();
                               if (examples.size() >= mostExamples && filter.errorPattern.isEmpty())
                                   pieces["kind"] = pieces["error"] = "NULL";
                               pieces.insert(
                                   {{"from", range.from},
                                    {"where", range.where},
                                    {"held", leftOut(bound)},
                                    {"payload", request.edits.empty() ? "NULL" : sql.asText(sql.payload())},
                                    {"bytes", bound.mayDelete() ? say("length(%1)", sql.asText(sql.payload())) : "0"}});
                               return sqlFile("jobs/selection", pieces);
                           },
                       .take =
                           [&](const JobSql& sql, const Reply& reply) {
                               if (const QString why = whyNot(sql); why.isEmpty())
                                   take(sql, reply, request);
                               else if (!reply.rows().empty() && !whyUnavailable.contains(why))
                                   whyUnavailable << why;
                           },
                       .narrow =
                           [&](const JobSql& sql) {
                               const OperationSql bound(sql.jobs(), operation);
                               return sql.jobs().isArchive     ? QString()
                                      : !whyNot(sql).isEmpty() ? QString("true")
                                                               : say("(%1 OR %2)", bound.applies(), heldIn(bound));
                           }};
    problems = scan.run(session, jobTables, filter, stop).problems;
    if (stop.stop_requested())
        throw Error("The search for its jobs was stopped.");
    if (!m_file.flush() || m_file.error() != QFile::NoError)
        throw Error("Cannot write the list of jobs to a temporary file: " + m_file.errorString());
}

QString JobSelection::keyOf(const QString& table, const QString& queue, const QString& id)
{
    return QStringList{table, queue, id}.join('\n');
}

void JobSelection::take(const JobSql& sql, const Reply& reply, const SelectionRequest& request)
{
    const QString& table = sql.table().reference;
    const QString& errorPattern = request.filter.errorPattern;
    const bool canStop = !sql.jobs().operations.at(request.operation).stop.isEmpty();
    std::map<std::tuple<QueueId, JobState, bool>, QStringList> groups;
    for (const DbRow& row : reply.rows()) {
        Job job = sql.jobFrom(row, reply.at);
        if (!errorPattern.isEmpty() && errorPatternOf(job.error) != errorPattern)
            continue;
        if (!request.done.isEmpty() && request.done.contains(keyOf(table, job.queue.name, job.id))) {
            ++done;
            continue;
        }
        const bool isHeld = row.flag("qs_held");
        const bool isNamed = job.state == JobState::Running && mayMeanRunning(request.filter);
        if (isHeld && !(isNamed && canStop)) {
            ++held;
            heldAndNamed += isNamed ? 1 : 0;
            continue;
        }
        if (!request.edits.empty()) {
            job.payload = row.text("qs_payload");
            editedPayloadOf(sql, job.id, job.payload, request.edits);
        }
        groups[{job.queue, job.state, isHeld}] << job.id;
        stopped += isHeld ? 1 : 0;
        payloadBytes += row.integer("qs_bytes") + (request.operation == JobOperation::Clone ? 0 : job.payload.size());
        if (examples.size() < mostExamples)
            examples.push_back(job);
    }
    constexpr qsizetype idsInChunk = 4000;
    QDataStream out(&m_file);
    for (const auto& [group, ids] : groups) {
        const auto& [queue, state, isStop] = group;
        jobs += ids.size();
        queues[queue] += ids.size();
        tables.try_emplace(table, JobChunk{table, queue.name, state, ids.first(1)});
        for (qsizetype first = 0; first < ids.size(); first += idsInChunk)
            out << table << queue.name << state << ids.mid(first, idsInChunk) << isStop;
    }
}

void JobSelection::forEachChunk(const std::function<void(const JobChunk&)>& take)
{
    // Blocked jobs go first: deleting what they wait for would set them free to run.
    for (const bool isBlocked : {true, false}) {
        m_file.seek(0);
        for (QDataStream in(&m_file); !in.atEnd();) {
            JobChunk chunk;
            in >> chunk.table >> chunk.queue >> chunk.state >> chunk.ids >> chunk.isStop;
            if (in.status() != QDataStream::Ok)
                throw Error("The list of jobs could not be read back from its temporary file.");
            if ((chunk.state == JobState::Blocked) == isBlocked)
                take(chunk);
        }
    }
}

} // namespace qs
