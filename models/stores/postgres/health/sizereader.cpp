#include "models/stores/postgres/health/sizereader.h"

namespace qs {

void SizeReader::follow(const std::vector<QueueTable>& tables)
{
    std::map<RelationId, Table> earlier = std::exchange(m_tables, {});
    for (const QueueTable& table : tables) {
        if (!earlier.contains(table.oid))
            m_query.expireAt({});
        Table& followed = m_tables[table.oid] = std::move(earlier[table.oid]);
        followed.name = table.name;
        followed.partitions = table.partitionIds();
    }
}

void SizeReader::noteLock(RelationId table, bool isLocked)
{
    m_tables.at(table).isLocked = isLocked;
}

void SizeReader::prepare(Round& round, const ServerReader& server)
{
    // The pacer would try again at every poll, and wait each time for a lock whose holder may be hidden.
    if (m_query.wasLocked() && !m_query.ranIn(round))
        m_query.forget();
    // Counters arrive after the commit that moved them, so a large TOAST is looked at again even on a quiet server.
    const auto hasLargeToast = [](const auto& entry) {
        const auto& toast = entry.second.toast.size;
        return toast && toast->gauge.used.ifKnown() > (1 << 20);
    };
    const bool mayDrift = m_leftSomeOut || std::any_of(m_tables.begin(), m_tables.end(), hasLargeToast);
    // With very many tables it takes a larger part, so that a reading comes before the last is too old to use.
    m_query.part = std::clamp(m_query.lastCost().value_or(0s) / (round.share * 5min), 0.02, 0.1);
    m_query.offer(
        round, mayDrift ? Changes() : Changes{.commits = server.commits()},
        [this] {
            TableMembers open;
            m_leftSomeOut = false;
            for (const auto& [oid, table] : m_tables) {
                if (table.isLocked)
                    m_leftSomeOut = true;
                else
                    open.add(oid, table.partitions);
            }
            return rowsQuery({sqlFile("postgres/table_sizes"), open.parameters()});
        },
        [this](const DbRows& rows, const Reply&) { take(rows); });
}

void SizeReader::take(const DbRows& rows)
{
    for (auto& [oid, table] : m_tables)
        table.rows.size = table.toast.size = std::nullopt;
    for (const DbRow& row : rows) {
        const auto table = m_tables.find(static_cast<RelationId>(row.integer("root")));
        if (table == m_tables.end() || row.isNull("bytes"))
            continue;
        const bool isToast = row.flag("is_toast");
        (isToast ? table->second.toast : table->second.rows).size = StoredSize{
            {.kind = isToast ? GaugeKind::ToastSize : GaugeKind::TableSize, .used = Count::exact(row.integer("bytes"))},
            row.integer("live"),
            row.integer("dead"),
            row.text("not_vacuumed"),
            row.text("overflow")};
    }
}

Reading<std::vector<StoredSize>> SizeReader::sizes(std::vector<BlindSpot>& blindSpots)
{
    // A locked table is reported as that already.
    if (!m_query.failure().isEmpty() && !m_query.wasLocked())
        blindSpots.push_back({"the tables' sizes", m_query.failure()});
    if (!m_query.answer().isKnown())
        return Reading<std::vector<StoredSize>>::unavailable(m_query.answer().reason());
    std::vector<StoredSize> all;
    for (auto& [oid, table] : m_tables) {
        if (!table.rows.size) {
            const QStringView why = m_leftSomeOut ? QStringView(u"the table is locked") : notReadReason;
            all.push_back({{GaugeKind::TableSize, table.name, table.name, Count::unavailable(why.toString())}});
        }
        for (Part* part : {&table.rows, &table.toast}) {
            if (!part->size)
                continue;
            StoredSize& size = all.emplace_back(*part->size);
            Gauge& gauge = size.gauge;
            gauge.name = gauge.table = table.name;
            gauge.used = {gauge.used.value(), Quality::Exact, m_query.trueAt()};
            gauge.growth = part->meter.add(gauge.used, size.liveRows);
        }
    }
    return {all, Quality::Exact, m_query.trueAt()};
}

} // namespace qs
