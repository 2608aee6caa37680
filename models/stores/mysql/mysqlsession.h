#pragma once

#include "models/stores/mysql/mysqlconnection.h"
#include "models/stores/storesession.h"

#include <span>

namespace qs {

/// Watches MySQL or MariaDB. Each statement is a transaction of its own, so its locks end with it.
class MySqlSession : public StoreSession
{
public:
    explicit MySqlSession(const Endpoint& endpoint, std::stop_token stop = {});

    /// The server stops at a statement that fails, so the batches behind it take another round trip.
    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    void ping() override { m_connection.run("SELECT 1"); }

private:
    /// Adds the replies up to and including the first batch that fails.
    void runUntilFailure(std::span<const Batch> batches, std::vector<Reply>& replies);

    MySqlConnection m_connection;
};

} // namespace qs
