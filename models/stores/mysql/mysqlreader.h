#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/mysql/autoincrementreader.h"
#include "models/stores/mysql/sessionreader.h"
#include "models/stores/sql/explaining/surroundingsreader.h"
#include "models/stores/sql/portablereader.h"

namespace qs {

/// From the row of sql/mysql/server.sql.
ServerInfo describeMySql(const QStringList& row, const Endpoint& endpoint);

class MySqlReader : public PortableReader
{
public:
    MySqlReader(const Endpoint& endpoint, ReadSetup setup);

private:
    std::unique_ptr<TableReader> readerFor(const QueueTable& table) const override;
    void prepareServer(Round& round, const DbRow& server) override;
    void completeServer(Sample& sample, Instant now) override;

    MySqlSessionReader m_sessions;
    AutoIncrementReader m_ids;
    SurroundingsReader m_surroundings{Dialect::MySql};
};

} // namespace qs
