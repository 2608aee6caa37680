#include "models/presenters/jobexport.h"

#include "models/figures/format.h"
#include "models/figures/json.h"
#include "models/jobs/payloadtext.h"
#include "models/presenters/csv.h"

namespace qs {

namespace {

QString isoOrEmpty(const std::optional<Instant>& at)
{
    return at ? formatIso(*at) : QString();
}

QJsonObject listedJobJson(const Job& job)
{
    QJsonObject json{{"id", job.id},
                     {"system", job.queue.system},
                     {"table", job.queue.table},
                     {"queue", job.queue.name},
                     {"kind", orNull(job.kind)},
                     {"state", jobStateName(job.state)},
                     {"status", orNull(job.status)},
                     {"attempts", orNull(job.attempts)},
                     {"created_at", orNull(isoOrEmpty(job.createdAt))},
                     {"error", orNull(job.error)}};
    // As text: not every payload is JSON, and a parser would round long numbers.
    if (!job.payload.isNull())
        json["payload"] = job.payload;
    return json;
}

QJsonArray sharesJson(const char* key, const std::vector<JobShare>& shares)
{
    QJsonArray json;
    for (const JobShare& share : shares)
        json << QJsonObject{{key, share.name}, {"jobs", share.jobs}};
    return json;
}

/// Without anything that a terminal would obey.
QString indentedLines(const QString& text)
{
    QString lines;
    for (const QString& line : text.split('\n', Qt::SkipEmptyParts))
        lines += QString(4 + std::max<qsizetype>(0, line.indexOf(line.trimmed())), ' ') + oneLine(line) + '\n';
    return lines;
}

} // namespace

QJsonObject jobsJson(const JobMatches& matches)
{
    QJsonObject states;
    for (const auto& [state, count] : matches.byState)
        states[jobStateName(state)] = count;
    return {{"format", 1},
            {"matched", matches.matched},
            {"complete", matches.isComplete},
            {"searched", matches.fractionSearched},
            {"problems", QJsonArray::fromStringList(matches.problems)},
            {"jobs", arrayOf(matches.jobs, listedJobJson)},
            {"states", states},
            {"kinds", sharesJson("kind", matches.byKind)},
            {"errors", sharesJson("pattern", matches.byError)}};
}

QString jobsCsv(const JobMatches& matches)
{
    const bool hasPayloads = std::ranges::any_of(matches.jobs, [](const Job& job) { return !job.payload.isNull(); });
    QString csv = "id,system,table,queue,kind,state,status,attempts,created_at,error";
    csv += hasPayloads ? ",payload\r\n" : "\r\n";
    for (const Job& job : matches.jobs) {
        QStringList fields{job.id,
                           job.queue.system,
                           job.queue.table,
                           job.queue.name,
                           job.kind,
                           jobStateName(job.state),
                           job.status,
                           job.attempts ? QString::number(*job.attempts) : QString(),
                           isoOrEmpty(job.createdAt),
                           job.error};
        if (hasPayloads)
            fields << job.payload;
        std::ranges::transform(fields, fields.begin(), csvField);
        csv += fields.join(',') + "\r\n";
    }
    return csv;
}

QJsonObject jobDetailJson(const JobDetail& detail)
{
    QJsonArray attempts;
    for (const JobAttempt& attempt : detail.attempts) {
        attempts << QJsonObject{{"attempt", orNull(attempt.number)},
                                {"at", orNull(isoOrEmpty(attempt.at))},
                                {"worker", orNull(attempt.worker)},
                                {"error", orNull(attempt.error)},
                                {"stack", orNull(attempt.stack)}};
    }
    QJsonArray facts;
    for (const JobFact& fact : detail.facts)
        facts << QJsonObject{{"label", fact.label}, {"value", fact.value}};
    QJsonObject json = listedJobJson(detail.job);
    json["due_at"] = orNull(isoOrEmpty(detail.dueAt));
    json["started_at"] = orNull(isoOrEmpty(detail.startedAt));
    json["finished_at"] = orNull(isoOrEmpty(detail.finishedAt));
    json["worker"] = orNull(detail.worker);
    json["attempt_list"] = attempts;
    json["facts"] = facts;
    json["problems"] = QJsonArray::fromStringList(detail.problems);
    return json;
}

QString jobDetailText(const JobDetail& detail)
{
    const Job& job = detail.job;
    QString text = oneLine(say("Job %1 in %2", job.id, job.queue.name)) + '\n';
    const auto add = [&](const QString& label, const QString& value) {
        if (value.contains('\n'))
            text += say("  %1:\n%2", oneLine(label), indentedLines(value));
        else if (!value.isEmpty())
            text += say("  %1: %2\n", oneLine(label), oneLine(value));
    };
    const auto dated = [](const std::optional<Instant>& at) { return at ? formatDate(*at) : QString(); };
    add("Created", dated(job.createdAt));
    add("Due", dated(detail.dueAt));
    add("Started", dated(detail.startedAt));
    add("Finished", dated(detail.finishedAt));
    add("Worker", detail.worker);
    add("Error", job.error);
    for (const JobFact& fact : detail.facts)
        add(fact.label, fact.value);
    for (const JobAttempt& attempt : detail.attempts) {
        QStringList lines{dated(attempt.at), attempt.worker, attempt.error, attempt.stack};
        lines.removeAll(QString());
        add(attempt.number ? say("Attempt %1", *attempt.number) : "Attempt", lines.join('\n'));
    }
    add("Payload", indentPayload(job.payload));
    add("Not read", detail.problems.join('\n'));
    return text;
}

QString describeMatches(const JobMatches& matches)
{
    const qint64 listed = std::ssize(matches.jobs);
    const QString newest =
        listed > 0 && listed < matches.matched ? say(" The newest %1 are listed.", formatCount(listed)) : "";
    if (matches.isComplete) {
        return matches.matched == 0 ? "No job matches."
                                    : say("%1 %2.%3", formatCount(matches.matched, "job"),
                                          matches.matched == 1 ? "matches" : "match", newest);
    }
    const QString found =
        matches.matched == 0 ? "No match so far" : say("%1 so far", formatCount(matches.matched, "matching job"));
    const int percent = static_cast<int>(matches.fractionSearched * 100);
    if (matches.hasEnded && percent == 100)
        return say("%1, but not every table could be searched.%2", found, newest);
    return say(matches.hasEnded ? "%1: the search stopped at %2% of the jobs.%3" : "%1; %2% searched.%3", found,
               percent, newest);
}

} // namespace qs
