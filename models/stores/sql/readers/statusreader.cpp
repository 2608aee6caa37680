#include "models/stores/sql/readers/statusreader.h"

#include "models/text/secrets.h"

namespace qs {

namespace {

Query<SchemaState> schemaQuery(const StatusQueries& status)
{
    const auto parse = [](const Reply& reply) {
        SchemaState state;
        for (const DbRow& row : reply.rows(0)) {
            if (!row.isNull("version"))
                state.version = row.smallInteger("version");
        }
        for (const DbRow& row : reply.answers.size() > 1 ? reply.rows(1) : DbRows()) {
            const bool abandoned =
                row.text("status") == u"in_progress" && row.seconds("since_start") > 5min && !row.flag("building");
            state.background.push_back({row.text("name"), row.smallInteger("version"), row.text("table_name"),
                                        row.text("command"), abandoned ? "abandoned" : row.text("status"),
                                        maskSecrets(row.text("error"))});
        }
        return state;
    };
    Batch batch{{{status.schemaVersion ? status.schemaVersion.text : "SELECT NULL AS version"}}};
    if (status.background)
        batch.statements.push_back({status.background.text});
    return {batch, parse};
}

Query<std::vector<PeriodicTask>> periodicTaskQuery(const SqlPart& sql)
{
    const auto parse = [](const Reply& reply) {
        std::vector<PeriodicTask> tasks;
        for (const DbRow& row : reply.rows()) {
            if (const auto silent = row.seconds("silent"); silent || !row.isNull("missing"))
                tasks.push_back({row.text("name"), silent.value_or(0s), row.seconds("allowed").value_or(0s),
                                 row.text("queue"), row.text("missing"), row.flag("only_explains")});
        }
        return tasks;
    };
    return {{{{sql.text}}}, parse};
}

} // namespace

void noteFailure(const Pacer& query, const QString& what, const QueueTable& table, std::vector<BlindSpot>& blindSpots)
{
    if (!query.failure().isEmpty())
        blindSpots.push_back({what + " of " + table.name, query.failure()});
}

void StatusReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    // These look for silence, which grows while nothing is written. So they are asked again within a while anyway.
    const auto soon = [&round](Pacer& query) {
        return [&query, at = round.now + 15s](auto& answer, const Reply&) {
            query.expireAt(answer.empty() ? at + 15s : at);
        };
    };
    const StatusQueries& status = table.layout.status;
    if (status.schemaVersion || status.background) {
        m_schema.offer(
            round, changes, [&status] { return schemaQuery(status); },
            [this](const SchemaState& state, const Reply& reply) {
                if (!state.background.empty())
                    m_schema.expireAt(reply.at);
            });
    }
    if (status.scheduler)
        m_scheduler.offer(
            round, changes, [&status] { return periodicTaskQuery(status.scheduler); }, soon(m_scheduler));
    if (status.supervisor)
        m_supervisor.offer(
            round, changes, [&status] { return periodicTaskQuery(status.supervisor); }, soon(m_supervisor));
    if (m_library)
        m_library->prepare(round, changes);

    // These change slowly, so where the budget is tight they wait for every table's other details.
    const size_t firstSlow = round.requests.size();
    m_recurringJobs.prepare(round, table, changes);
    m_retention.prepare(round, table, changes);
    for (size_t i = firstSlow; i < round.requests.size(); ++i)
        round.requests[i].rank /= 10;
}

void StatusReader::complete(const QueueTable& table, TableStats& stats, Instant now, std::vector<BlindSpot>& blindSpots)
{
    const StatusQueries& status = table.layout.status;
    stats.schema =
        status.schemaVersion || status.background ? m_schema.current() : Reading<SchemaState>({}, Quality::Exact, now);

    // One of the two may be refused, as a standby refuses an unlogged table. The other still counts.
    std::vector<PeriodicTask> tasks;
    QString missing;
    for (const auto& [sql, query] : {std::pair{&status.scheduler, &m_scheduler}, {&status.supervisor, &m_supervisor}}) {
        if (query->answer().isKnown())
            tasks.insert(tasks.end(), query->answer()->begin(), query->answer()->end());
        else if (*sql)
            missing = query->answer().reason();
    }
    using Tasks = Reading<std::vector<PeriodicTask>>;
    stats.periodicTasks = missing.isEmpty() ? Tasks(tasks, Quality::Exact, now)
                          : tasks.empty()   ? Tasks::unavailable(missing)
                                            : Tasks(tasks, Quality::AtLeast, now);

    noteFailure(m_schema, "the schema version", table, blindSpots);
    noteFailure(m_scheduler, "the scheduler", table, blindSpots);
    noteFailure(m_supervisor, "the supervisor", table, blindSpots);
    if (status.scheduleList) {
        stats.recurringJobs = m_recurringJobs.judged(tasks, std::max(m_scheduler.trueAt(), m_supervisor.trueAt()));
        noteFailure(m_recurringJobs.query(), "the schedules", table, blindSpots);
    }
    if (status.retention) {
        stats.retention = m_retention.query().current();
        noteFailure(m_retention.query(), "the old finished jobs", table, blindSpots);
    }
    if (m_library)
        m_library->complete(stats, blindSpots);
}

} // namespace qs
