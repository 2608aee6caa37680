#include "models/stores/postgres/health/sequencereader.h"

#include "models/figures/format.h"

#include <limits>

namespace qs {

constexpr QStringView sequenceDeniedReason = u"this role may not read the sequence";

qint64 SequenceReader::Sequence::usedAt(qint64 value) const
{
    return descends ? origin - std::min(value, origin) : std::max(value, origin) - origin;
}

void SequenceReader::follow(const std::vector<QueueTable>& tables)
{
    TableMembers members;
    QHash<RelationId, QString> names;
    for (const QueueTable& table : tables) {
        names[table.oid] = table.mainTable;
        for (const auto& relations : {std::vector{table.oid}, table.partitionIds(), table.related})
            members.add(table.oid, relations);
    }
    if (members == m_tables && names == m_tableNames)
        return;
    m_tables = members;
    m_tableNames = names;
    m_hasNewCatalog = m_catalog.answer().isKnown();
    m_catalog.hurry();
}

std::optional<SequenceReader::Sequence> SequenceReader::sequenceFromRow(const DbRow& row) const
{
    constexpr qint64 widest = std::numeric_limits<qint64>::max();
    const bool descends = row.flag("descends");
    const qint64 minimum = row.integer("minimum");
    const qint64 maximum = row.integer("maximum");
    const qint64 columnMaximum = row.integer("column_maximum");
    const qint64 ownEnd = descends ? minimum : maximum;
    const qint64 end = std::clamp(ownEnd, -columnMaximum, columnMaximum);
    // One that cycles runs out only if its column ends first.
    if (row.flag("cycles") && end == ownEnd)
        return std::nullopt;

    Sequence sequence{.oid = static_cast<RelationId>(row.integer("oid")),
                      .origin = descends ? (end < 0 ? 0 : maximum) : (end > 0 ? 0 : minimum),
                      .descends = descends,
                      .start = row.integer("start"),
                      .isOnPrimaryOnly = row.flag("primary_only")};
    sequence.use = {.gauge = {.name = row.text("name"),
                              .table = m_tableNames.value(static_cast<RelationId>(row.integer("root"))),
                              .limit = sequence.usedAt(end)},
                    .columnTable = row.text("column_table"),
                    .column = row.text("column_name"),
                    .columnType = row.text("column_type"),
                    .endsAtColumn = columnMaximum < widest && std::abs(end) == columnMaximum,
                    .endsAtMaximum = std::abs(ownEnd) < widest};
    if (row.flag("selectable"))
        sequence.nextValueSql = sqlFile("postgres/sequence_next", {{"sequence", row.text("name")}});
    if (!row.isNull("own_column")) {
        sequence.furthestIdSql = sqlFile("postgres/sequence_floor", {{"furthest", descends ? "min" : "max"},
                                                                     {"column", row.text("own_column")},
                                                                     {"table", row.text("own_table")}});
    }
    return sequence;
}

void SequenceReader::regroup()
{
    constexpr size_t groupSize = 100;
    QHash<RelationId, GrowthMeter> meters;
    for (const Group& group : m_groups) {
        for (const Sequence& sequence : group.sequences)
            meters[sequence.oid] = sequence.meter;
    }
    m_groups.clear();
    // The narrow ones stand apart, and are read more often.
    for (const bool narrow : {true, false}) {
        Group* group = nullptr;
        for (const DbRow& row : m_catalog.answer().valueOr({})) {
            auto sequence = sequenceFromRow(row);
            if (!sequence || sequence->use.isNarrow() != narrow)
                continue;
            if (!group || group->sequences.size() == groupSize) {
                group = &m_groups.emplace_back();
                group->values.shortestGap = narrow ? 2s : 30s;
            }
            sequence->meter = meters.value(sequence->oid);
            group->sequences.push_back(std::move(*sequence));
        }
    }
    for (Group& group : m_groups)
        group.values.part = 0.02 / static_cast<double>(m_groups.size());
}

void SequenceReader::prepare(Round& round, const ServerReader& server, Changes catalog)
{
    if (std::exchange(m_hasNewCatalog, false))
        regroup();
    catalog.trustedFor = 1min;
    m_catalog.offer(
        round, catalog,
        [this] {
            return rowsQuery({sqlFile("postgres/sequences"), m_tables.parameters()});
        },
        [this](const DbRows& rows, const Reply&) {
            const auto& before = m_catalog.answer();
            const auto same = [](const DbRow& a, const DbRow& b) { return a.values() == b.values(); };
            m_hasNewCatalog =
                !before.isKnown() || !std::equal(rows.begin(), rows.end(), before->begin(), before->end(), same);
        });
    for (Group& group : m_groups)
        prepareGroup(round, {.commits = server.commits()}, group);
}

void SequenceReader::prepareGroup(Round& round, const Changes& changes, Group& group)
{
    group.values.offer(round, changes, [&group] {
        std::vector<RelationId> oids;
        for (const Sequence& sequence : group.sequences) {
            if (!sequence.isOnPrimaryOnly)
                oids.push_back(sequence.oid);
        }
        return Query<Values>{{{{sqlFile("postgres/sequence_values"), {oidArray(oids)}}}}, [](const Reply& reply) {
                                 Values values;
                                 for (const DbRow& row : reply.rows())
                                     values[static_cast<RelationId>(row.integer("oid"))] = {row.flag("readable"),
                                                                                            row.maybeInteger("value")};
                                 return values;
                             }};
    });
    if (!group.values.answer().isKnown())
        return;
    for (Sequence& sequence : group.sequences) {
        const Value value = group.values.answer()->value(sequence.oid);
        const QString sql = value.isReadable ? sequence.nextValueSql : sequence.furthestIdSql;
        if (value.last || sql.isEmpty() || !sequence.use.isNarrow() || sequence.isOnPrimaryOnly) {
            sequence.closerLook.reset();
            continue;
        }
        if (!sequence.closerLook)
            sequence.closerLook = std::make_unique<PacedQuery<DbRows>>(Purpose::Detail, 30s, 0.002);
        sequence.closerLook->offer(round, changes, [sql] { return rowsQuery({sql}, Planner::IndexesOnly); });
    }
}

Count SequenceReader::usedOf(const Sequence& sequence, const Group& group)
{
    if (sequence.isOnPrimaryOnly)
        return Count::unavailable("the sequence is unlogged, so a standby does not have it");
    const auto& values = group.values.answer();
    if (!values.isKnown())
        return Count::unavailable(values.reason());
    const Value value = values->value(sequence.oid);
    if (value.last)
        return {sequence.usedAt(*value.last), Quality::Exact, group.values.trueAt()};
    if (const auto& look = sequence.closerLook; look && look->answer().isKnown()) {
        if (const auto found = look->answer()->at(0).maybeInteger("value"))
            return {sequence.usedAt(*found), value.isReadable ? Quality::Exact : Quality::AtLeast, look->trueAt()};
    }
    return value.isReadable ? Count(sequence.usedAt(sequence.start), Quality::Estimate, group.values.trueAt())
                            : Count::unavailable(sequenceDeniedReason.toString());
}

Reading<std::vector<SequenceUse>> SequenceReader::sequences(const QString& role, std::vector<BlindSpot>& blindSpots)
{
    if (!m_catalog.failure().isEmpty())
        blindSpots.push_back(
            BlindSpot{"id sequences", m_catalog.failure()}.preventing("sequence-exhausted", m_catalog.keepsFailing()));
    if (!m_catalog.answer().isKnown())
        return Reading<std::vector<SequenceUse>>::unavailable(m_catalog.answer().reason());
    if (std::exchange(m_hasNewCatalog, false))
        regroup();

    std::vector<SequenceUse> all;
    QStringList denied;
    QString failure;
    bool missesNarrow = false;
    for (Group& group : m_groups) {
        if (const QString& why = group.values.failure(); !why.isEmpty())
            failure = group.values.wasLocked() ? "a sequence is locked" : why;
        missesNarrow = missesNarrow || (group.values.keepsFailing() && group.sequences.front().use.isNarrow());
        for (Sequence& sequence : group.sequences) {
            Gauge& gauge = all.emplace_back(sequence.use).gauge;
            gauge.used = usedOf(sequence, group);
            gauge.growth = sequence.meter.add(gauge.used);
            if (sequence.use.isNarrow() && (gauge.used.isLowerBound() || gauge.used.reason() == sequenceDeniedReason))
                denied << gauge.name;
        }
    }
    if (!failure.isEmpty())
        blindSpots.push_back(BlindSpot{"some id sequences", failure}.preventing("sequence-exhausted", missesNarrow));
    if (!denied.isEmpty()) {
        const BlindSpot spot{denied.size() == 1 ? "how much is left of the sequence " + denied.front()
                                                : say("how much is left of %1 id sequences", denied.size()),
                             "permission denied",
                             say("GRANT SELECT ON SEQUENCE %1 TO %2;", denied.mid(0, 20).join(", "), role)};
        blindSpots.push_back(spot.preventing("sequence-exhausted"));
    }
    return {all, Quality::Exact, m_catalog.trueAt()};
}

} // namespace qs
