#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/result.h"

#include <functional>
#include <stop_token>

struct st_mysql;

namespace qs {

/// The server answered, but would not let the client in.
class LoginRefused : public ConnectionError
{
public:
    using ConnectionError::ConnectionError;
};

/// A connection to MySQL or MariaDB. With `?ca=` it has TLS and the host's certificate, or it is not made.
class MySqlConnection
{
public:
    /// Throws a ConnectionError, as does any later call once the token asks to stop.
    explicit MySqlConnection(const Endpoint& endpoint, std::stop_token stop = {});

    bool isMariaDb() const { return m_isMariaDb; }
    /// There is an answer for each statement, up to the first that fails. A silent server is a ConnectionError, but
    /// with `whileWaiting`, which is called every 50 ms and may throw, the first answer can take any time.
    std::vector<Answer> run(const QString& sql, const std::function<void()>& whileWaiting = {});

private:
    SqlError lastError() const;

    std::unique_ptr<st_mysql, void (*)(st_mysql*)> m_client;
    std::stop_token m_stop;
    bool m_isMariaDb = false;
};

} // namespace qs
