#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/serverreader.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Tells which tables have changed since they were read, from the server's counters and its sessions' statements.
/// One statement covers them all, and takes no lock on any.
class ChangeTracker
{
public:
    ChangeTracker() { follow({}); }

    /// From now on, these are the tables.
    void follow(const std::vector<QueueTable>& tables);
    /// For the server's reader to run.
    const Statement& statement() const { return m_statement; }
    /// Takes its answer, or asks anew if the tables have changed since. Returns whether this poll's counters are in.
    bool prepare(Round& round, const ServerReader& server);
    /// Counters arrive late, but a session's statement shows at once. Call it once in a poll, after both were read.
    void noteStatements(const ServerReader& server, const std::vector<QueueTable>& tables);

    /// Moves when the relation's rows or its statistics do. Empty if it could not be read.
    std::optional<qint64> markOf(RelationId relation) const;

    Changes ofTable(const ServerReader& server, const QueueTable& table) const;
    /// Of the table and those that its description names too.
    Changes ofRelated(const ServerReader& server, const QueueTable& table) const;
    Changes ofCatalog(const ServerReader& server) const;
    /// A session has just been seen to change the schema or a privilege.
    bool takeSchemaHint() { return std::exchange(m_sawSchemaChange, false); }

private:
    struct Marks {
        qint64 writes = 0;
        qint64 upkeep = 0;
    };

    Changes sumOf(const ServerReader& server, const std::vector<RelationId>& relations, qint64 hints) const;

    StatementGroup m_answers;
    std::vector<RelationId> m_relations;
    Statement m_statement;
    bool m_hasOtherTables = false;
    int m_readInPoll = -1;
    QHash<RelationId, Marks> m_marks;

    /// By table: how often a session was seen to write to it or to a table beside it.
    QHash<QString, qint64> m_hints;
    QHash<QString, qint64> m_schemaHints;
    /// The statements of the poll before, by session and text.
    QHash<QString, Instant> m_statementsSeen;
    bool m_sawSchemaChange = false;
};

} // namespace qs
