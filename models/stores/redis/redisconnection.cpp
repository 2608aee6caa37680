#include "models/stores/redis/redisconnection.h"

#include "models/figures/format.h"
#include "models/stores/tls.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QRegularExpression>
#include <QSslSocket>
#include <QTimer>
#include <hiredis/hiredis.h>

namespace qs {

namespace {

RedisReply convertReply(const redisReply& raw)
{
    RedisReply reply{.isError = raw.type == REDIS_REPLY_ERROR};
    if (raw.type == REDIS_REPLY_INTEGER)
        reply.text = QString::number(raw.integer);
    else if (raw.str)
        reply.text = QString::fromUtf8(raw.str, static_cast<qsizetype>(raw.len));
    for (size_t i = 0; i < raw.elements; ++i)
        reply.items.push_back(convertReply(*raw.element[i]));
    return reply;
}

QByteArray encodeCommand(const QStringList& words)
{
    QByteArrayList bytes;
    std::vector<const char*> pointers;
    std::vector<size_t> sizes;
    for (const QString& word : words) {
        bytes << word.toUtf8();
        pointers.push_back(bytes.constLast().constData());
        sizes.push_back(bytes.constLast().size());
    }
    char* encoded = nullptr;
    const auto size = redisFormatCommandArgv(&encoded, static_cast<int>(words.size()), pointers.data(), sizes.data());
    const std::unique_ptr<char, void (*)(char*)> owned(encoded, redisFreeCommand);
    return {encoded, size};
}

} // namespace

QStringList RedisReply::texts() const
{
    QStringList all;
    for (const RedisReply& item : items)
        all << item.text;
    return all;
}

RedisConnection::RedisConnection(const Endpoint& endpoint, std::stop_token stop)
    : m_reader(redisReaderCreate(), redisReaderFree), m_stop(std::move(stop))
{
    const QEventLoop givesThisThreadADispatcher;
    m_socket = std::make_unique<QSslSocket>();
    const QUrl& url = endpoint.url;

    const bool secure = url.scheme() == u"rediss" || !endpoint.option("ca").isNull();
    if (secure) {
        m_socket->setSslConfiguration(tlsConfigurationFor(endpoint));
        m_socket->connectToHostEncrypted(endpoint.dialHost(), endpoint.dialPort(), url.host());
    } else {
        m_socket->connectToHost(endpoint.dialHost(), endpoint.dialPort());
    }
    await([&] { return secure ? m_socket->isEncrypted() : m_socket->state() == QAbstractSocket::ConnectedState; });

    const QString password = url.password().isEmpty() ? qEnvironmentVariable("REDISCLI_AUTH") : url.password();
    try {
        if (!password.isEmpty())
            command(url.userName().isEmpty() ? QStringList{"AUTH", password}
                                             : QStringList{"AUTH", url.userName(), password});
        command(endpoint.database.isEmpty() ? QStringList{"PING"} : QStringList{"SELECT", endpoint.database});
    } catch (const SqlError& error) {
        throw ConnectionError(password.isEmpty() ? error.message() : error.message().replace(password, "***"));
    }
    // A user who may only read lacks TIME, which is in no category but @fast.
    if (pipeline({{"CLIENT", "SETNAME", "queuescope"}, m_clock}).back().isError)
        m_clock = {"INFO", "server"};
}

RedisConnection::~RedisConnection() = default;

std::vector<RedisReply> RedisConnection::pipeline(const std::vector<QStringList>& commands)
{
    for (const QStringList& words : commands)
        m_socket->write(encodeCommand(words));
    std::vector<RedisReply> replies;
    await([&] {
        const QByteArray bytes = m_socket->readAll();
        redisReaderFeed(m_reader.get(), bytes.constData(), bytes.size());
        while (replies.size() < commands.size()) {
            void* raw = nullptr;
            if (redisReaderGetReply(m_reader.get(), &raw) != REDIS_OK)
                throw ConnectionError("the server does not speak Redis's protocol");
            if (!raw)
                return false;
            replies.push_back(convertReply(*static_cast<redisReply*>(raw)));
            freeReplyObject(raw);
        }
        return true;
    });
    return replies;
}

static void flattenReply(const RedisReply& reply, DbRows& rows)
{
    static const auto columns = std::make_shared<const QByteArrayList>(QByteArrayList{"value"});
    if (!reply.text.isNull())
        rows.emplace_back(columns, QByteArrayList{QByteArray("").append(reply.text.toUtf8())});
    for (const RedisReply& item : reply.items)
        flattenReply(item, rows);
}

Answer RedisReply::toAnswer() const
{
    Answer answer;
    if (isError)
        answer.error.emplace(text);
    else
        flattenReply(*this, answer.rows);
    return answer;
}

std::vector<Reply> RedisConnection::run(const std::vector<Batch>& batches)
{
    std::vector<QStringList> commands{m_clock};
    for (const Batch& batch : batches) {
        for (const Statement& statement : batch.statements)
            commands.push_back(QStringList{statement.sql} + statement.parameters);
        commands.push_back(m_clock);
    }
    const std::vector<RedisReply> received = pipeline(commands);
    countRoundTrip();

    const auto timeOf = [](const RedisReply& time) {
        static const QRegularExpression inInfo(R"(server_time_usec:(\d+))");
        if (time.items.size() == 2)
            return time.items[0].text.toDouble() + time.items[1].text.toDouble() / 1e6;
        const auto match = inInfo.match(time.text);
        if (!match.hasMatch())
            throw ConnectionError("this user may not read the server's clock; give it +time");
        return match.captured(1).toDouble() / 1e6;
    };
    std::vector<Reply> replies;
    auto next = received.begin();
    for (const Batch& batch : batches) {
        Reply reply{.serverTime = timeOf(*next++)};
        while (reply.answers.size() < batch.statements.size())
            reply.answers.push_back((next++)->toAnswer());
        // The clocks leave out reading the commands and writing the replies.
        reply.cost = Seconds(std::max(timeOf(*next) - reply.serverTime, 0.0)) + 2us * batch.statements.size();
        replies.push_back(answered(std::move(reply), Seconds(timeOf(received.back()) - timeOf(received.front()))));
    }
    return replies;
}

RedisReply RedisConnection::command(const QStringList& words)
{
    RedisReply reply = pipeline({words}).front();
    if (reply.isError)
        throw SqlError(reply.text);
    return reply;
}

void RedisConnection::await(const std::function<bool()>& condition)
{
    const QDeadlineTimer deadline(toMilliseconds(silenceTimeout));
    QEventLoop events;
    QTimer slice;
    slice.start(50ms);
    while (!condition()) {
        if (m_socket->state() == QAbstractSocket::UnconnectedState)
            throw ConnectionError(m_socket->errorString());
        if (m_stop.stop_requested() || deadline.hasExpired())
            throw ConnectionError(say("timed out: no answer from %1", m_socket->peerName()));
        events.processEvents(QEventLoop::WaitForMoreEvents);
    }
}

} // namespace qs
