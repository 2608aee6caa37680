#include "models/libraries/boringnode/sqlstore.h"

#include "models/db/sqltext.h"
#include "models/sample/format.h"
#include "models/stores/postgres/question.h"

namespace qs {

ServerInfo describeSqlStore(SqlLink& link, const Endpoint& endpoint)
{
    const QStringList row = link.queryFile("server").at(0);
    const bool sqlite = endpoint.kind == Endpoint::Sqlite;
    return {.product = sqlite                       ? "SQLite"
                       : row[0].contains("MariaDB") ? "MariaDB"
                                                    : "MySQL",
            .version = row[0].section('-', 0, 0),
            .database = sqlite ? endpoint.displayName() : endpoint.database,
            .identity = row[1] + '/' + endpoint.database,
            .isStandby = row[2] != u"0" && row[2] != u"OFF"};
}

void SqlStore::read(Sample& sample)
{
    // A file may have been replaced since the last poll.
    if (!m_link || m_endpoint.kind == Endpoint::Sqlite)
        m_link = linkTo(std::get<Endpoint>(m_route.open()), SqlLink::Watch);
    sample.server = Reading<ServerInfo>::exact(describeSqlStore(*m_link, m_endpoint));
    const auto tables = findBoringnodeTables(*m_link);
    const auto state = attempt([&] { return readBoringnodeState(*m_link, tables, {}); });
    const qint64 now = m_link->value("SELECT " + nowMsSql(*m_link)).toLongLong();
    const qint64 since = sinceLastPoll(now);

    for (const SqlTable& table : tables) {
        if (!table.holdsJobs())
            continue;
        QStringList& names = m_queues[table.name];
        const auto counted = attempt([&] {
            for (const QStringList& row : m_link->queryFile("queue_names", {{"table", table.reference(*m_link)}})) {
                if (!row[0].isNull() && !names.contains(row[0]) && names.size() < mostQueues)
                    names << row[0];
            }
            std::vector<Counts> all;
            for (const QString& name : names.isEmpty() ? QStringList{table.name} : names)
                all.push_back(count(table, name, now, since));
            return all;
        });
        addTable(table.name, state, counted.reason(), sample);
        for (const Counts& counts : counted.valueOr({}))
            addQueue(counts, sample);
        for (const QString& name : counted.isKnown() ? QStringList() : names)
            sample.queues.push_back(
                {.id = {"boringnode", table.name, name}, .ready = Count::unavailable(counted.reason())});
    }
}

BoringnodeStore::Counts SqlStore::count(const SqlTable& table, const QString& queue, qint64 now, qint64 since)
{
    constexpr qint64 limit = 20'000;
    const QString jobs = say("%1 WHERE queue = %2", table.reference(*m_link), m_link->literal(queue));
    const QStringList row = m_link
                                ->query(sqlFile("boringnode/counts", {{"jobs", jobs},
                                                                      {"limit", QString::number(limit)},
                                                                      {"now", QString::number(now)},
                                                                      {"since", QString::number(since)}}))
                                .at(0);
    enum { Pending, QueuedFirst, Arrived, Due, DueFirst, Later, Running, Stuck, LeasedFirst, Failed, Finished };
    const auto number = [&](int column) { return static_cast<qint64>(row[column].toDouble()); };
    const auto capped = [&](int column) {
        return Count(number(column), number(column) < limit ? Quality::Exact : Quality::AtLeast);
    };

    qint64 first = now;
    for (const int column : {QueuedFirst, DueFirst})
        first = row[column].isNull() ? first : std::min(first, number(column));
    // Past the limit, the oldest job is the first of one of the priorities.
    for (qint64 floor = 0, priorities = 0; !capped(Pending).isExact() && priorities < 32; ++priorities) {
        const QString score =
            m_link->value(say("SELECT min(score) FROM %1 AND status = 'pending' AND score >= %2", jobs, floor));
        if (score.isNull())
            break;
        first = std::min(first, score.toLongLong() % priorityStep);
        floor = (score.toLongLong() / priorityStep + 1) * priorityStep;
    }
    return {{.id = {"boringnode", table.name, queue},
             .ready = {number(Pending) + number(Due), std::max(capped(Pending).quality(), capped(Due).quality())},
             .scheduled = capped(Later),
             .running = capped(Running),
             .failed = capped(Failed),
             .oldestReady = Age::exact(std::chrono::milliseconds(now - first)),
             .stuck = {number(Stuck), capped(Running).quality()},
             .longestOverdue = number(Stuck) > 0 ? std::chrono::milliseconds(now - number(LeasedFirst)) - 2min : 0s},
            number(Arrived),
            number(Finished)};
}

} // namespace qs
