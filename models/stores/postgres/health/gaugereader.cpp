#include "models/stores/postgres/health/gaugereader.h"

#include "models/text/sqltext.h"

namespace qs {

void GaugeReader::prepare(Round& round, const ServerReader& server)
{
    const auto file = [](const char* name) { return [name] { return rowsQuery({sqlFile(name)}); }; };
    m_transactionIds.query.offer(round, {.commits = server.commits()}, file("postgres/freeze_age"));
    m_multixacts.query.offer(round, {.commits = server.commits()}, file("postgres/multixact_age"));
    // These two drain without any commit, so only where they are empty does a quiet server prove them unchanged.
    const auto changesOf = [&](const PacedQuery<DbRows>& query) {
        const auto& rows = query.answer();
        const auto isUsed = [](const DbRow& row) { return row.integer("used") > 0; };
        return rows.isKnown() && std::any_of(rows->begin(), rows->end(), isUsed) ? Changes()
                                                                                 : Changes{.commits = server.commits()};
    };
    m_notifyQueue.query.offer(round, changesOf(m_notifyQueue.query), file("postgres/notify_queue"));
    const Reading<ServerInfo>& info = server.sample().server;
    m_slots.offer(round, changesOf(m_slots), [isStandby = info.isKnown() && info->isStandby] {
        return rowsQuery({sqlFile("postgres/slot_wal",
                                  {{"position", isStandby ? "pg_last_wal_replay_lsn" : "pg_current_wal_lsn"}})});
    });
}

void GaugeReader::complete(ServerHealth& health, std::vector<BlindSpot>& blindSpots)
{
    health.freezeAge = ageOf(m_transactionIds, GaugeKind::TransactionIds);
    health.multixactAge = ageOf(m_multixacts, GaugeKind::Multixacts);
    health.notifyQueue = notifyQueue();
    health.slotWal = slotWal();
    for (const auto& [what, query] : {std::pair{"transaction id age", &m_transactionIds.query},
                                      {"multixact age", &m_multixacts.query},
                                      {"the NOTIFY queue", &m_notifyQueue.query},
                                      {"the WAL that slots keep", &m_slots}}) {
        if (!query->failure().isEmpty())
            blindSpots.push_back({what, query->failure()});
    }
}

Reading<FreezeAge> GaugeReader::ageOf(Followed& followed, GaugeKind kind)
{
    // Ids are compared in a circle, so half of their 32 bits can be in use.
    constexpr qint64 oldestPossible = 0x7fffffff;
    const auto& rows = followed.query.answer();
    if (!rows.isKnown())
        return Reading<FreezeAge>::unavailable(rows.reason());
    const DbRow& row = rows->at(0);
    const Count age(row.integer("age"), Quality::Exact, followed.query.trueAt());
    return {{{kind, row.text("name"), {}, age, oldestPossible, followed.meter.add(age)}, row.flag("is_database")},
            Quality::Exact,
            age.readAt()};
}

Reading<Gauge> GaugeReader::notifyQueue()
{
    const auto& rows = m_notifyQueue.query.answer();
    if (!rows.isKnown())
        return Reading<Gauge>::unavailable(rows.reason());
    const DbRow& row = rows->at(0);
    const Count used(row.integer("used"), Quality::Exact, m_notifyQueue.query.trueAt());
    return {{GaugeKind::NotifyQueue, {}, {}, used, row.integer("size"), m_notifyQueue.meter.add(used)},
            Quality::Exact,
            used.readAt()};
}

Reading<std::vector<SlotWal>> GaugeReader::slotWal()
{
    if (!m_slots.answer().isKnown())
        return Reading<std::vector<SlotWal>>::unavailable(m_slots.answer().reason());
    std::vector<SlotWal> all;
    const QHash<QString, GrowthMeter> earlier = std::exchange(m_slotMeters, {});
    for (const DbRow& row : m_slots.answer().value()) {
        const QString name = row.text("name");
        const Count used(row.integer("used"), Quality::Exact, m_slots.trueAt());
        GrowthMeter& meter = m_slotMeters[name] = earlier.value(name);
        all.push_back({{GaugeKind::RetainedWal, name, {}, used, row.maybeInteger("size"), meter.add(used)},
                       row.flag("logical"),
                       row.flag("active"),
                       row.flag("lost")});
    }
    return {all, Quality::Exact, m_slots.trueAt()};
}

} // namespace qs
