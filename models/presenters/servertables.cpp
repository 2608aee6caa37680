#include "models/presenters/servertables.h"

#include "models/figures/indexfit.h"
#include "models/rules/vacuumstate.h"

#include <QSet>

namespace qs {

namespace {

Row sessionRow(const Session& session, const Sample& sample, int depth, bool blocks)
{
    const auto holders = lastingHolders(sample, 4s);
    const bool holds = !holders.empty() && holders.front().session.value_or(Session()).id == session.id;
    QStringList roles{blocks && depth == 0 ? "root blocker" : "",
                      session.blockedBy.empty() ? "" : "waiting",
                      holds ? "holds horizon" : "",
                      isBackupSession(session) ? "backup" : "",
                      session.isStuckListener() ? "not reading" : "",
                      session.overflowed ? "overflowed" : ""};
    roles.removeAll(QString());
    const Cell subtransactions = session.subtransactions
                                     ? Cell(session.overflowed ? "over 64" : say("%1 of 64", *session.subtransactions),
                                            *session.subtransactions + (session.overflowed ? 65 : 0))
                                     : Cell("?", -1);
    return {say("%1/%2", session.id.pid, session.id.startMicros),
            {(depth > 0 ? QString("└").rightJustified(depth, u'│') + ' ' : "") + QString::number(session.id.pid),
             roles.isEmpty()
                 ? Cell()
                 : Cell(isBackupSession(session) && !blocks ? Health::Info : Health::Warning, roles.join(", ")),
             session.application.isEmpty() ? session.user : session.application, session.state, session.transactionAge,
             subtransactions, session.query},
            say("%1\nRole %2, database %3, from %4%5\n\n%6", describeSession(session), session.user, session.database,
                session.address.isEmpty() ? "an address that needs pg_monitor" : session.address,
                session.waitEvent.isEmpty() ? "" : ", waiting on " + session.waitEvent, session.query),
            roles.isEmpty() || depth > 0 || isBackupSession(session)
                ? std::vector<ActionRequest>()
                : std::vector<ActionRequest>{{{session.state == u"active" ? "cancel-query" : "terminate-session",
                                               QString::number(session.id.pid)}}}};
}

QString fetchPlans(const Sample& sample, const TableStats& table)
{
    QString text = table.wantedIndex.isEmpty() ? "This table's fetch order is not known, so no index is asked for."
                                               : "Wanted: " + table.wantedIndex;
    for (const QueueStats& queue : sample.queues) {
        if (queue.id.table == table.name && queue.fetch.isKnown()) {
            text += say("\n\nThe fetch of %1 reads %2 and %3 in %4:\n%5", queue.id.name,
                        formatCount(queue.fetch->rowsRead, "row"), formatCount(queue.fetch->buffers, "buffer"),
                        formatDuration(queue.fetch->time), queue.fetch->plan);
        }
    }
    return text;
}

Cell fitCell(const IndexStats& index, bool partitionServed)
{
    if (!index.valid)
        return {index.building ? Health::Info : Health::Warning, index.building ? "building" : "INVALID"};
    if (index.fit == IndexFit::Serves)
        return {Health::Healthy, "serves fetch"};
    return index.fit == IndexFit::WrongShape && !partitionServed ? Cell(Health::Warning, "wrong shape") : Cell();
}

} // namespace

Table sessionTable(const Sample& sample)
{
    Table table{{"Pid", "Note", "Application", "State", "Transaction", "Subxacts", "Query"},
                {},
                sample.health().sessions.isKnown() ? "No other session"
                                                   : "Sessions cannot be seen. " + sample.health().sessions.reason()};
    std::vector<Session> sessions = sample.health().sessions.valueOr({});
    std::erase_if(sessions, [](const Session& session) { return session.database.isEmpty(); });
    QSet<int> blockers;
    for (const Session& session : sessions)
        blockers << (session.blockedBy.empty() ? -1 : session.blockedBy.front());
    std::sort(sessions.begin(), sessions.end(), [&](const Session& a, const Session& b) {
        const auto weight = [&](const Session& each) {
            const Seconds age = each.transactionAge.value_or(0s);
            return std::tuple(each.blockedBy.empty(), blockers.contains(each.id.pid), age < 2s ? 0s : age,
                              -each.id.pid);
        };
        return weight(a) > weight(b);
    });

    QSet<int> placed;
    const std::function<void(const Session&, int)> place = [&](const Session& session, int depth) {
        if (placed.contains(session.id.pid))
            return;
        placed << session.id.pid;
        table.rows.push_back(sessionRow(session, sample, depth, blockers.contains(session.id.pid)));
        for (const Session& waiter : sessions) {
            if (!waiter.blockedBy.empty() && waiter.blockedBy.front() == session.id.pid)
                place(waiter, depth + 1);
        }
    };
    for (const Session& session : sessions)
        place(session, 0);
    table.readAt = sample.health().sessions.readAt();
    if (sample.hasUndoHistory())
        table.removeColumn("Subxacts");
    return table;
}

Table holderTable(const Sample& sample)
{
    if (const Reading<UndoHistory>& undo = sample.health().undoHistory; sample.hasUndoHistory()) {
        Table table{{"May hold purge back", "Undo history of the whole server"},
                    {},
                    undo.isKnown() ? say("No transaction is open. The undo history has %1.",
                                         formatCount(undo->length, "transaction"))
                                   : "The undo history cannot be seen"};
        for (const int pid : undo.valueOr({}).holders) {
            if (const Session* session = sample.session(pid))
                table.rows.push_back({QString::number(pid), {describeSession(*session), undo->length}});
        }
        return table;
    }
    Table table{{"Holds the xmin horizon", "Age in transactions", "What ending it would free"},
                {},
                sample.health().horizon.isKnown() ? "Nothing is holding the xmin horizon"
                                                  : "The horizon cannot be seen"};
    table.readAt = sample.health().horizon.readAt();
    for (const HorizonHolder& holder : lastingHolders(sample, 1s))
        table.rows.push_back(
            {holder.name,
             {describeHolder(holder), holder.xidAge, describeRelease(holder, sample.health().horizon.value())}});
    return table;
}

Table vacuumTable(const Sample& sample)
{
    Table table{{"Table", "Live", "Dead", "Threshold", "Since vacuum", "Since analyze", "Vacuum"},
                {},
                "No vacuum figures. " +
                    (sample.tables.empty() ? QString() : sample.tables.front().deadTuples.reason())};
    const ServerInfo server = sample.server.valueOr({});
    const bool held = !lastingHolders(sample, 4s).empty();
    for (const TableStats& stats : sample.tables) {
        if (stats.deadTuples.isKnown())
            table.readAt = std::min(stats.deadTuples.readAt(), table.readAt.value_or(Instant::max()));
        for (const PartitionStats& partition : stats.partitions) {
            const VacuumState state = vacuumStateOf(partition, server);
            const Health health = state == VacuumState::NotDue ? Health::Healthy
                                  : state <= VacuumState::Due  ? Health::Info
                                                               : Health::Warning;
            table.rows.push_back(
                {partition.name,
                 {partition.name, Count::estimate(partition.liveTuples), Count::estimate(partition.deadTuples),
                  partition.vacuumThreshold, partition.sinceVacuum, partition.sinceAnalyze,
                  Cell(health, held && state == VacuumState::Due ? "due, but the horizon is held"
                                                                 : describeVacuumState(state, partition, server))},
                 {},
                 {{{"vacuum", stats.name}}, {{"tune-autovacuum", stats.name}}}});
        }
    }
    // By order of magnitude, so that the rows do not jump about.
    const auto magnitude = [](const Row& row) {
        return static_cast<int>(std::log10(1 + row.cells[2].number.value_or(0) / 1000));
    };
    std::stable_sort(table.rows.begin(), table.rows.end(),
                     [&](const Row& a, const Row& b) { return magnitude(a) > magnitude(b); });
    return table;
}

Table indexTable(const Sample& sample)
{
    Table table{{"Fetch", "Index", "Size", "Needs about", "Scans", "Shape"}, {}, "No index can be seen"};
    for (const TableStats& stats : sample.tables) {
        const auto unserved = unservedPartitions(stats);
        const QString plans = fetchPlans(sample, stats);
        for (const UnservedPartition& each : unserved) {
            table.rows.push_back({each.partition->name,
                                  {Cell(Health::Warning, "wanted"), "on " + each.partition->name, Cell("", -1),
                                   Cell("", -1), Cell("", -1), stats.wantedIndex},
                                  say("Found: %1\n%2", each.describeFound(), plans),
                                  {{{"rebuild-fetch-index", stats.name}}}});
        }
        for (const IndexStats& index : stats.indexes.valueOr({})) {
            const bool served = std::none_of(unserved.begin(), unserved.end(),
                                             [&](auto& each) { return each.partition->oid == index.partition; });
            const auto size = [](qint64 bytes) {
                return Cell(bytes < 0 ? "?" : formatBytes(bytes), static_cast<double>(bytes));
            };
            table.rows.push_back(
                {index.name,
                 {fitCell(index, served), index.name, size(index.bytes),
                  size(std::min(index.expectedBytes.value_or(-1), index.bytes)), index.scans, index.shape},
                 say("Found: %1\n%2", index.shape, plans)});
            if (index.isBloated() || (!index.valid && !index.building))
                table.rows.back().offers.push_back({{"reindex", index.name}});
            if (!index.valid && !index.building)
                table.rows.back().offers.push_back({{"drop-invalid-indexes", stats.name}});
        }
    }
    std::stable_sort(table.rows.begin(), table.rows.end(),
                     [](const Row& a, const Row& b) { return a.cells[0].health > b.cells[0].health; });
    return table;
}

} // namespace qs
