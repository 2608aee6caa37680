#include "models/stores/sqlite/walreader.h"

#include "models/text/sqltext.h"

namespace qs {

void WalReader::prepare(Round& round)
{
    // A checkpoint is no commit, so nothing shows that the answer still holds.
    m_query.offer(round, {}, [] { return rowsQuery({sqlFile("sqlite/write_ahead_log")}); });
}

Reading<WriteAheadLog> WalReader::log() const
{
    using Log = Reading<WriteAheadLog>;
    const Reading<DbRows>& rows = m_query.answer();
    if (!rows.isKnown())
        return Log::unavailable(rows.reason());
    if (rows->empty())
        return Log::notApplicable("no process has a write-ahead log of the file open");
    const DbRow& row = rows->front();
    return {{row.integer("used"), row.integer("pending"), row.text("readers").split('\n', Qt::SkipEmptyParts)},
            Quality::Exact,
            rows.readAt()};
}

} // namespace qs
