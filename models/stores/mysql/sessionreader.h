#pragma once

#include "models/figures/sample.h"
#include "models/stores/mysql/metadatalocks.h"
#include "models/stores/pacedquery.h"

namespace qs {

/// Reads MySQL's sessions, who waits for whom, and the undo history that their transactions keep.
class MySqlSessionReader
{
public:
    void prepare(Round& round, bool isMariaDb, bool isTableLocked);

    /// The sample must have its tables and its server's health by now.
    void complete(Sample& sample, Instant now) const;

private:
    struct Activity {
        std::vector<Session> sessions;
        UndoHistory undo;
    };

    static Activity parseActivity(const Reply& reply, bool isMariaDb);
    std::vector<int> blockersOf(const Session& session, const std::vector<MetadataLock>& locks) const;
    std::vector<MetadataLock> metadataLocks() const;

    PacedQuery<Activity> m_activity{Purpose::Detail, 0s, 0.2};
    PacedQuery<DbRows> m_rowWaits{Purpose::Detail, 0s, 0.2};
    PacedQuery<DbRows> m_metadataLocks{Purpose::Detail, 0s, 0.2};
};

} // namespace qs
