#pragma once

#include "models/stores/growthmeter.h"
#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/serverreader.h"
#include "models/stores/postgres/health/tablemembers.h"

#include <list>

namespace qs {

/// Finds the sequences of the queue tables and of the tables beside them, and reads how far each has come.
class SequenceReader
{
public:
    void follow(const std::vector<QueueTable>& tables);
    void prepare(Round& round, const ServerReader& server, Changes catalog);
    Reading<std::vector<SequenceUse>> sequences(const QString& role, std::vector<BlindSpot>& blindSpots);

private:
    struct Sequence {
        RelationId oid = 0;
        SequenceUse use;
        /// Values count as used from here on, upwards or downwards.
        qint64 origin = 0;
        bool descends = false;
        qint64 start = 0;
        bool isOnPrimaryOnly = false;
        /// For one that has given no value yet, and for one that the role may not read. Empty where the role may not.
        QString nextValueSql;
        QString furthestIdSql;
        GrowthMeter meter;
        std::unique_ptr<PacedQuery<DbRows>> closerLook;

        qint64 usedAt(qint64 value) const;
    };
    struct Value {
        bool isReadable = false;
        std::optional<qint64> last;
    };
    using Values = QHash<RelationId, Value>;
    /// Read together. Each keeps a lock until all are read, so a group is small.
    struct Group {
        std::vector<Sequence> sequences;
        PacedQuery<Values> values{Purpose::Detail};
    };

    std::optional<Sequence> sequenceFromRow(const DbRow& row) const;
    void regroup();
    void prepareGroup(Round& round, const Changes& changes, Group& group);
    static Count usedOf(const Sequence& sequence, const Group& group);

    TableMembers m_tables;
    QHash<RelationId, QString> m_tableNames;
    PacedQuery<DbRows> m_catalog{Purpose::Detail, 2s, 0.02};
    bool m_hasNewCatalog = false;
    std::list<Group> m_groups;
};

} // namespace qs
