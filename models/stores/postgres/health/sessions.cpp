#include "models/stores/postgres/health/sessions.h"

#include "models/text/sqltext.h"
#include "models/text/statementtext.h"

#include <QJsonArray>

namespace qs {

bool SessionList::countsSubtransactions() const
{
    return serverVersion >= 160000 && denied.filter("_backend_").isEmpty();
}

Statement SessionList::statement() const
{
    return {sqlFile("postgres/sessions",
                    {{"subtransactions",
                      sqlFile(countsSubtransactions() ? "postgres/subtransactions_16" : "postgres/subtransactions_13")},
                     {"blockers", blockersSql()},
                     {"vacuuming", denied.contains("pg_stat_get_progress_info")
                                       ? "a.query ~* '^(autovacuum: )?VACUUM'"
                                       : "a.pid IN (SELECT pid FROM pg_stat_get_progress_info('VACUUM'))"}})};
}

static Session sessionFromRow(const DbRow& row)
{
    Session session{
        .id = {row.smallInteger("pid"), row.integer("started")},
        .database = row.text("datname"),
        .user = row.text("usename"),
        .application = row.text("application_name"),
        .address = row.text("address"),
        .backendType = row.text("backend_type"),
        .state = row.text("state"),
        .waitEvent = row.text("wait_event"),
        .query = withoutLiterals(row.text("query"), Quoting::Standard),
        .inThisDatabase = row.flag("here"),
        .isMonitor = row.text("application_name") == u"queuescope",
        .isVacuum = row.flag("vacuuming"),
        .transactionAge = row.seconds("transaction_age"),
        .queryAge = row.seconds("query_age"),
        .xidAge = row.maybeInteger("xid_age"),
        .xminAge = row.maybeInteger("xmin_age"),
        .overflowed = row.flag("subxact_overflowed"),
    };
    if (!row.isNull("subxact_count"))
        session.subtransactions = row.smallInteger("subxact_count");
    for (const auto& pid : row.json("blocked_by").toArray())
        session.blockedBy.push_back(pid.toInt());
    return session;
}

std::vector<Session> SessionList::fromRows(const DbRows& rows)
{
    std::vector<Session> sessions;
    std::transform(rows.begin(), rows.end(), std::back_inserter(sessions), sessionFromRow);
    return sessions;
}

} // namespace qs
