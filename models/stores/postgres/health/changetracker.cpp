#include "models/stores/postgres/health/changetracker.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// pg_attribute, pg_class, pg_authid, pg_auth_members, pg_index, pg_inherits and pg_namespace.
const std::vector<RelationId> catalogRelations{1249, 1259, 1260, 1261, 2610, 2611, 2615};

QSet<QString> wordsOf(const QString& sql)
{
    static const QRegularExpression gap(R"([^\w$]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QStringList words = sql.toLower().split(gap, Qt::SkipEmptyParts);
    return {words.begin(), words.end()};
}

bool usesSchemaOf(const QSet<QString>& words, const QueueTable& table)
{
    return table.schema == u"public" || words.contains(wordsOf(table.schema));
}

bool namesTable(const QSet<QString>& words, const QueueTable& table)
{
    // A library's function takes the queue's name, where each queue has a table.
    return words.contains(wordsOf(table.bareName)) || words.contains(wordsOf(table.defaultQueue)) ||
           std::any_of(table.partitions.begin(), table.partitions.end(),
                       [&](const Partition& partition) { return words.contains(partition.bareName); });
}

} // namespace

void ChangeTracker::follow(const std::vector<QueueTable>& tables)
{
    std::vector<RelationId> all = catalogRelations;
    for (const QueueTable& table : tables) {
        for (const auto& relations : {table.partitionIds(), table.related})
            all.insert(all.end(), relations.begin(), relations.end());
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    if (std::exchange(m_relations, all) == all)
        return;
    // Where each queue is a table, tables come and go without end.
    const auto isGone = [&](QHash<QString, qint64>::iterator hints) {
        return std::ranges::find(tables, hints.key(), &QueueTable::name) == tables.end();
    };
    m_hints.removeIf(isGone);
    m_schemaHints.removeIf(isGone);
    m_statement = {sqlFile("postgres/change_counters"), {oidArray(all)}};
    m_answers.retry("counters");
    m_hasOtherTables = true;
}

bool ChangeTracker::prepare(Round& round, const ServerReader& server)
{
    const bool asksAnew = m_readInPoll == round.poll;
    if (asksAnew && !m_hasOtherTables)
        return true;
    if (asksAnew && !m_answers.offer(round, {{"counters", m_statement}}))
        return false;
    m_readInPoll = round.poll;
    m_hasOtherTables = false;

    m_marks.clear();
    for (const DbRow& row : (asksAnew ? m_answers["counters"] : server.changeCounters()).rows) {
        const QStringList writes = row.text("writes").split(',');
        const QStringList upkeep = row.text("upkeep").split(',');
        for (qsizetype i = 0; i < std::min<qsizetype>(writes.size(), std::ssize(m_relations)); ++i)
            m_marks[m_relations[i]] = {writes[i].toLongLong(), upkeep.value(i).toLongLong()};
    }
    return true;
}

void ChangeTracker::noteStatements(const ServerReader& server, const std::vector<QueueTable>& tables)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression writes(R"(\b(insert|update|delete|merge|copy|truncate|send|enqueue|add)(\b|_))",
                                           anyCase);
    static const QRegularExpression onlyPolls(R"(\bskip\s+locked\b)", anyCase);
    static const QRegularExpression changesSchema(R"(\b(create(?!\s+temp)|alter|drop|grant|revoke)(\b|_queue))",
                                                  anyCase);

    const auto& sessions = server.sample().health().sessions;
    if (!sessions.isKnown())
        return;
    QHash<QString, Instant> seen;
    QSet<QString> written;
    for (const Session& session : sessions.value()) {
        if (!session.inThisDatabase || session.isMonitor || session.state != u"idle" || !session.queryAge)
            continue;
        const QString key = QString::number(session.id.pid) + session.query;
        const Instant began = seen[key] = sessions.readAt() - *session.queryAge;
        if (!server.sawCommits() || (m_statementsSeen.contains(key) && began < m_statementsSeen[key] + 50ms))
            continue;
        m_sawSchemaChange = m_sawSchemaChange || session.query.contains(changesSchema);
        if (session.query.contains(writes) && !session.query.contains(onlyPolls))
            written << session.query;
    }
    m_statementsSeen = seen;

    for (const QString& query : std::as_const(written)) {
        const QSet<QString> words = wordsOf(query);
        for (const QueueTable& table : tables) {
            if (!usesSchemaOf(words, table))
                continue;
            m_hints[table.name] += namesTable(words, table) ? 1 : 0;
            m_schemaHints[table.name] += table.related.empty() ? 0 : 1;
        }
    }
}

std::optional<qint64> ChangeTracker::markOf(RelationId relation) const
{
    const auto found = m_marks.constFind(relation);
    return found == m_marks.constEnd() ? std::nullopt
                                       : std::optional<qint64>(qHashMulti(0, found->writes, found->upkeep));
}

Changes ChangeTracker::sumOf(const ServerReader& server, const std::vector<RelationId>& relations, qint64 hints) const
{
    Changes changes{.commits = server.commits()};
    const Reading<ServerInfo>& info = server.sample().server;
    if (m_marks.isEmpty() || !info.isKnown() || info->isStandby || !info->keepsCounters)
        return changes;
    size_t hash = qHashMulti(0, hints, server.epoch());
    for (const RelationId relation : relations)
        hash =
            qHashMulti(hash, relation,
                       &relations == &catalogRelations ? m_marks.value(relation).writes : markOf(relation).value_or(0));
    changes.counters = static_cast<qint64>(hash);
    return changes;
}

Changes ChangeTracker::ofTable(const ServerReader& server, const QueueTable& table) const
{
    return sumOf(server, table.partitionIds(), m_hints.value(table.name));
}

Changes ChangeTracker::ofRelated(const ServerReader& server, const QueueTable& table) const
{
    return sumOf(server, table.related, m_schemaHints.value(table.name));
}

Changes ChangeTracker::ofCatalog(const ServerReader& server) const
{
    return sumOf(server, catalogRelations, 0);
}

} // namespace qs
