#include "models/readers/jobs/jobbrowser.h"

#include "models/readers/queues/postgres/rowpieces.h"
#include "models/sample/format.h"

namespace qs {

static Batch jobPageBatch(const QueueTable& table, const JobQuery& query)
{
    const Layout& layout = table.layout;
    const QString id = layout.jobs.id.orElse(table.columns.contains("id") ? "id" : "ctid");
    const char* const states[]{"ready", "running", "failed"};
    SqlPieces pieces = rowPieces(table);
    QStringList parameters;
    QString where = pieces[states[static_cast<int>(query.state)]];
    if (!query.id.isEmpty()) {
        where = id + " = $1";
        parameters << query.id;
    }
    pieces.insert(
        {{"id", id},
         {"kind", layout.jobs.kind.orElse("NULL")},
         {"payload", query.withPayloads ? layout.jobs.payload.orElse(say("to_jsonb(%1)", pieces["alias"])) : "NULL"},
         {"where", say("%1 AND %2", table.inQueue(query.queue.name), where)},
         {"reach", QString::number(JobQuery::reach)},
         {"limit", QString::number(JobQuery::pageSize)},
         {"offset", QString::number(query.page * JobQuery::pageSize)}});
    pieces["jobs"] = sqlFile("postgres/jobs", pieces);
    return {{{sqlFile("postgres/jobs_page", pieces), parameters},
             {sqlFile("postgres/jobs_breakdown", pieces), parameters}}};
}

static JobPage jobPageFrom(const std::vector<Answer>& answers, const JobQuery& query)
{
    const auto& error = answers[0].error;
    if (error && error->isCancelled())
        throw Error("The table is too large to search for these jobs without an index.");
    // An id of the wrong type is no job's id.
    if (error && !query.id.isEmpty() && error->state().startsWith("22"))
        return {.total = Count::exact(0)};

    JobPage page;
    for (const DbRow& row : answers[0].get()) {
        page.jobs.push_back({row.text("id"), row.text("kind"), row.text("state"), row.seconds("age"),
                             withoutSecrets(row.text("error")), row.text("payload")});
    }
    for (const DbRow& row : answers[1].get()) {
        const qint64 jobs = row.integer("jobs");
        if (row.text("by") == u"all")
            page.total = {jobs, jobs < JobQuery::reach ? Quality::Exact : Quality::AtLeast};
        else if (!row.isNull("name"))
            (row.text("by") == u"kind" ? page.byKind : page.byError)
                .push_back({withoutSecrets(row.text("name")), jobs});
    }
    return page;
}

Query<JobPage> jobPageQuery(const Discovery& discovery, const JobQuery& query)
{
    const QueueTable* holder = nullptr;
    for (const QueueTable& table : discovery.tables) {
        const JobColumns& jobs = table.layout.jobs;
        const bool holdsState =
            query.state != JobState::Ready && (query.state == JobState::Running ? jobs.running : jobs.failed);
        if (table.mainTable == query.queue.table && (!table.isSide() || holdsState))
            holder = &table;
    }
    if (!holder)
        throw Error(say("%1 is no longer there", query.queue.table));
    return {jobPageBatch(*holder, query), [query](const Reply& reply) { return jobPageFrom(reply.answers, query); }};
}

} // namespace qs
