#include "models/stores/sql/explaining/surroundingsreader.h"

#include "models/figures/format.h"
#include "models/text/secrets.h"

namespace qs {

void SurroundingsReader::prepare(Round& round, const Changes& commits, const std::vector<QueueTable>& tables)
{
    const Changes always{.isUrgent = !round.urgentTables.isEmpty()};
    const auto offer = [&]<typename T>(PacedQuery<T>& query, const QString& file, const Changes& changes, auto addRow) {
        const auto parse = [addRow](const Reply& reply) {
            T found;
            for (const DbRow& row : reply.rows())
                addRow(found, row.values());
            return found;
        };
        // A refusal is logged by the server, and privileges seldom change.
        query.shortestGap = query.keepsFailing() ? 5min : 4s;
        constexpr bool readsStatistics = std::is_same_v<T, Counters>;
        query.offer(
            round, changes,
            [this, file, parse] {
                return Query<T>{{{{sqlFile(m_folder + file)}}, Planner::Free, statementTimeLimit, readsStatistics},
                                parse};
            },
            [this](const T& now, const Reply& reply) { compare(now, reply.at); });
    };
    m_queueTables.clear();
    for (const QueueTable& table : tables) {
        m_queueTables << table.bareName;
        for (const Partition& partition : table.partitions)
            m_queueTables << partition.bareName;
    }
    offer(m_settings, "settings", always, [](Settings& all, const QStringList& row) { all[row.at(0)] = row.at(1); });
    offer(m_parts, "table_parts", {.commits = commits.commits, .isUrgent = always.isUrgent},
          [](Parts& all, const QStringList& row) {
              for (const QString& name : row.at(2).split('\n'))
                  all[row.at(0)] << row.at(1) + ' ' + name;
          });
    if (hasSqlFile(m_folder + "application_counters"))
        offer(m_counters, "application_counters", always,
              [](Counters& all, const QStringList& row) { all[row.at(0)] += row.at(1).toDouble(); });
}

void SurroundingsReader::note(ServerChange change)
{
    constexpr std::ptrdiff_t mostKept = 40;
    std::erase_if(m_found.changes, [&](const ServerChange& each) { return change.at - each.at > 1h; });
    change.text = maskSecrets(change.text).left(300);
    m_found.changes.push_back(std::move(change));
    if (std::ssize(m_found.changes) > mostKept)
        m_found.changes.erase(m_found.changes.begin());
}

void SurroundingsReader::compare(const Settings& now, Instant at)
{
    m_found.readOnlyBy.clear();
    for (const auto& [name, value] : now.asKeyValueRange()) {
        if ((name.startsWith("default_transaction_read_only") || name == u"read_only") &&
            value.compare(u"on", Qt::CaseInsensitive) == 0)
            m_found.readOnlyBy = name;
    }
    const Reading<Settings>& before = m_settings.answer();
    if (!before.isKnown())
        return;
    QStringList names = now.keys() + before->keys();
    names.sort();
    names.removeDuplicates();
    for (const QString& name : names) {
        const QString old = before->value(name, "its default");
        const QString value = now.value(name, "its default");
        // An application's own setting may hold anything.
        if (old != value)
            note({before.readAt(),
                  at,
                  {},
                  name.section(' ', 0, 0),
                  name.section(' ', 0, 0).contains('.') ? name + " was changed"
                                                        : say("%1 was changed from %2 to %3", name, old, value)});
    }
}

void SurroundingsReader::compare(const Parts& now, Instant at)
{
    const Reading<Parts>& before = m_parts.answer();
    QStringList tables = before.isKnown() ? before->keys() : QStringList();
    tables.sort();
    for (const QString& table : tables) {
        // Tables that come and go are mostly partitions and scratch tables.
        if (!now.contains(table) || now[table] == before->value(table))
            continue;
        const QString bareName = table.section('.', -1);
        const auto noteAll = [&](const QSet<QString>& parts, const char* ofGrant, const char* ofOther) {
            QStringList sorted = parts.values();
            sorted.sort();
            for (const QString& part : sorted.mid(0, 3))
                note({before.readAt(), at, bareName, part.section(' ', 1),
                      say("%1 on %2 was %3", part, bareName, part.startsWith("grant ") ? ofGrant : ofOther)});
        };
        noteAll(before->value(table) - now[table], "revoked", "dropped");
        noteAll(now[table] - before->value(table), "given", "added");
    }
}

void SurroundingsReader::compare(const Counters& now, Instant at)
{
    constexpr size_t mostScans = 5;
    const Reading<Counters>& before = m_counters.answer();
    const double span = (at - before.readAt()).count();
    if (!before.isKnown() || span <= 0)
        return;
    const auto rateOf = [&](const QString& name) {
        return std::max(now[name] - before->value(name, now[name]), 0.0) / span;
    };
    m_found.rollbacks = {rateOf("rollbacks"), Quality::Estimate, at};
    m_found.deadlocks = {rateOf("deadlocks"), Quality::Estimate, at};
    m_found.scans.clear();
    for (const QString& name : now.keys()) {
        // The scans of a queue table are partly our own.
        if (const QString table = name.section(' ', 1);
            !table.isEmpty() && rateOf(name) >= 10'000 && !m_queueTables.contains(table))
            m_found.scans.push_back({table, rateOf(name)});
    }
    std::ranges::sort(m_found.scans, std::greater(), &TableScans::rowsPerSecond);
    m_found.scans.resize(std::min(m_found.scans.size(), mostScans));
}

Reading<Surroundings> SurroundingsReader::surroundings() const
{
    if (!m_settings.answer().isKnown())
        return Reading<Surroundings>::unavailable(m_settings.answer().reason());
    const bool isWhole = m_parts.answer().isKnown();
    return {m_found, isWhole ? Quality::Exact : Quality::AtLeast,
            isWhole ? std::min(m_settings.trueAt(), m_parts.trueAt()) : m_settings.trueAt()};
}

} // namespace qs
