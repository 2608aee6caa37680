#include "models/stores/postgres/jobbrowser.h"

#include "models/sample/format.h"
#include "models/stores/postgres/tally.h"

namespace qs {

JobPage browseJobs(PgConnection& connection, const QueueTable& table, const JobQuery& query)
{
    const Layout& layout = table.layout;
    const QString id = layout.expression(Part::Id, table.columns.contains("id") ? "id" : "ctid");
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
         {"kind", layout.expression(Part::Kind, "NULL")},
         {"payload",
          query.withPayloads ? layout.expression(Part::Payload, say("to_jsonb(%1)", pieces["alias"])) : "NULL"},
         {"where", say("%1 AND %2", table.inQueue(query.queue.name), where)},
         {"reach", QString::number(JobQuery::reach)},
         {"limit", QString::number(JobQuery::pageSize)},
         {"offset", QString::number(query.page * JobQuery::pageSize)}});
    pieces["jobs"] = sqlFile("postgres/jobs", pieces);
    const auto answers = connection.readAll({{sqlFile("postgres/jobs_page", pieces), parameters},
                                             {sqlFile("postgres/jobs_breakdown", pieces), parameters}});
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

} // namespace qs
