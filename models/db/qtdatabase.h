#pragma once

#include "models/db/endpoint.h"
#include "models/db/result.h"
#include "models/sample/dialect.h"

namespace qs {

/// A MySQL or SQLite connection through Qt's drivers. It stays on the thread that opened it.
class QtDatabase
{
public:
    /// Throws a ConnectionError.
    QtDatabase(const Endpoint& endpoint, bool onlyWatches);
    ~QtDatabase();

    Dialect dialect() const { return m_dialect; }
    /// On MySQL it may be several statements. There is an answer for each, up to the first that fails.
    std::vector<Answer> run(const QString& sql);

private:
    struct Connection;

    Dialect m_dialect;
    std::unique_ptr<Connection> m_connection;
};

} // namespace qs
