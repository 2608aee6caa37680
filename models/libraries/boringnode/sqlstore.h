#pragma once

#include "models/libraries/boringnode/boringnodestore.h"
#include "models/libraries/boringnode/sqltables.h"

namespace qs {

/// The server's name and version, its database, and what tells that from others in the journal.
ServerInfo describeSqlStore(SqlLink& link, const Endpoint& endpoint);

/// @boringnode/queue on MySQL, MariaDB or SQLite.
class SqlStore : public BoringnodeStore
{
public:
    SqlStore(Route route, std::stop_token stop) : BoringnodeStore(std::move(route), std::move(stop)) {}

private:
    void read(Sample& sample) override;
    void disconnect() override { m_link.reset(); }
    Counts count(const SqlTable& table, const QString& queue, qint64 now, qint64 since);

    std::unique_ptr<SqlLink> m_link;
    /// By table. A queue that has drained has no row left to name it.
    std::map<QString, QStringList> m_queues;
};

} // namespace qs
