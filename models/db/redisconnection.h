#pragma once

#include "models/db/endpoint.h"
#include "models/db/result.h"

#include <QStringList>

#include <stop_token>

class QSslSocket;
struct redisReader;

namespace qs {

struct RedisReply {
    /// Null for nil; a number comes as its digits.
    QString text;
    std::vector<RedisReply> items;
    bool isError = false;

    qint64 integer() const { return static_cast<qint64>(text.toDouble()); }
    QStringList texts() const;
};

/// hiredis speaks the protocol, over Qt's socket: Debian 12's hiredis has no TLS, and its waits cannot be interrupted.
class RedisConnection
{
public:
    RedisConnection(const Endpoint& endpoint, std::stop_token stop = {});
    ~RedisConnection();

    /// One round trip. A command's error is in its reply.
    std::vector<RedisReply> pipeline(const std::vector<QStringList>& commands);
    /// Throws its error as a SqlError, which leaves the connection good.
    RedisReply command(const QStringList& words);

private:
    /// Runs the socket's events until the condition holds.
    void await(const std::function<bool()>& condition);

    std::unique_ptr<QSslSocket> m_socket;
    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    std::stop_token m_stop;
};

} // namespace qs
