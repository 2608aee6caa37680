#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/storesession.h"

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
    Answer toAnswer() const;
};

/// hiredis speaks the protocol, over Qt's socket: Debian 12's hiredis has no TLS, and its waits cannot be interrupted.
class RedisConnection : public StoreSession
{
public:
    RedisConnection(const Endpoint& endpoint, std::stop_token stop = {});
    ~RedisConnection() override;

    /// A statement is a command with its arguments, and its rows are the values of the reply, flattened.
    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    void ping() override { pipeline({{"PING"}}); }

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
    QStringList m_clock{"TIME"};
};

} // namespace qs
