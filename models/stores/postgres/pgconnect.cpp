#include "models/stores/postgres/pgconnect.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/result.h"
#include "models/threads/thread.h"

#include <QHostAddress>
#include <QRandomGenerator>
#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <future>

#ifdef Q_OS_WIN
#include <winsock2.h>
#include <ws2tcpip.h>
#define poll WSAPoll
#else
#include <netdb.h>
#include <poll.h>
#endif

namespace qs {

namespace {

constexpr Seconds usualConnectTimeout = 5s;
constexpr std::chrono::milliseconds connectSlice = 20ms;

/// One entry of libpq's three parallel lists. An empty part means libpq's default.
struct ListedHost {
    QString name;
    QString address;
    QString port;

    bool needsLookUp() const
    {
        return address.isEmpty() && !name.isEmpty() && !name.startsWith('/') && !name.startsWith('@') &&
               QHostAddress(name).isNull();
    }
};

/// A host that gave no answer, and is not worth a second wait.
class SilentHost : public ConnectionError
{
public:
    using ConnectionError::ConnectionError;
};

/// The overrides count even when empty, which only this form of the call allows.
PgHandle startConnecting(const ConnectionSpec& spec, const QMap<QString, QString>& overrides)
{
    QMap<QString, QString> options = spec.options();
    options.removeIf([](QMap<QString, QString>::iterator option) { return option.value().isEmpty(); });
    options.insert(overrides);
    QStringList pairs;
    for (auto option = options.begin(); option != options.end(); ++option)
        pairs << say("%1='%2'", option.key(), option.value().replace('\\', "\\\\").replace('\'', "\\'"));
    return {PQconnectStart(pairs.join(' ').toUtf8().constData()), PQfinish};
}

std::vector<ListedHost> listedHosts(const QMap<QString, QString>& options)
{
    const auto list = [&](const char* keyword) {
        return options.value(keyword).isEmpty() ? QStringList() : options.value(keyword).split(',');
    };
    const QStringList names = list("host");
    const QStringList addresses = list("hostaddr");
    const QStringList ports = list("port");
    const qsizetype count = std::max({names.size(), addresses.size(), qsizetype(1)});
    if (!names.isEmpty() && !addresses.isEmpty() && names.size() != addresses.size())
        throw ConnectionError(
            say("could not match %1 host names to %2 hostaddr values", names.size(), addresses.size()));
    if (ports.size() > 1 && ports.size() != count)
        throw ConnectionError(say("could not match %1 port numbers to %2 hosts", ports.size(), count));

    std::vector<ListedHost> hosts;
    hosts.reserve(count);
    for (qsizetype i = 0; i < count; ++i)
        hosts.push_back({names.value(i), addresses.value(i), ports.value(ports.size() > 1 ? i : 0)});
    if (options.value("load_balance_hosts") == u"random")
        std::shuffle(hosts.begin(), hosts.end(), *QRandomGenerator::global());
    return hosts;
}

Seconds connectTimeoutIn(const QMap<QString, QString>& options)
{
    const QString text = options.value("connect_timeout").trimmed();
    bool isNumber = false;
    const int seconds = text.toInt(&isNumber);
    if (!isNumber && !text.isEmpty())
        throw ConnectionError("connect_timeout must be a whole number of seconds");
    // To libpq zero means for ever, but a watch that never gives up never tries again.
    return seconds > 0 ? Seconds(seconds) : usualConnectTimeout;
}

/// Tries hosts one at a time, and keeps what each had to say.
class HostDialer
{
public:
    HostDialer(ConnectionSpec spec, Seconds timeout, std::stop_token stop, NameService names)
        : m_spec(std::move(spec)), m_timeout(timeout), m_stop(std::move(stop)), m_names(std::move(names))
    {
    }

    /// Null if no address of the host gives a session of the wanted kind.
    PgHandle tryHost(const ListedHost& host, const QString& wanted)
    {
        for (const QString& address : addressesOf(host)) {
            const QString place = QStringList{host.name, address, host.port}.join(',');
            if (m_silent.contains(place))
                continue;
            try {
                return open({host.name, address, host.port}, wanted);
            } catch (const SilentHost& error) {
                m_silent << place;
                note(host, error);
            } catch (const ConnectionError& error) {
                note(host, error);
            }
        }
        return {nullptr, PQfinish};
    }

    QString errors() const { return m_errors.join("; "); }

private:
    void note(const ListedHost& host, const Error& error)
    {
        if (m_stop.stop_requested())
            throw ConnectionError("stopped");
        // Given an address, libpq leaves the name out.
        const QString text = error.message();
        m_errors << (host.needsLookUp() && !text.contains(host.name) ? say("%1: %2", host.name, text) : text);
        m_errors.removeDuplicates();
    }

    /// Asks, a slice of time at each call, until the answer is yes; false if the timeout comes first.
    template <typename Ready>
    bool await(Seconds started, Ready isReady) const
    {
        while (!m_stop.stop_requested()) {
            if (isReady())
                return true;
            if (steadyNow() - started > m_timeout)
                return false;
        }
        throw ConnectionError("stopped");
    }

    QStringList addressesOf(const ListedHost& host)
    {
        if (!host.needsLookUp())
            return {host.address};
        if (!m_addresses.contains(host.name)) {
            QStringList& addresses = m_addresses[host.name];
            // A look-up cannot be interrupted, so it runs where it need not be waited for.
            const auto lookUp = std::make_shared<std::packaged_task<std::vector<std::string>()>>(
                [names = m_names, name = host.name.toStdString()] { return names(name); });
            auto answer = lookUp->get_future();
            const Thread thread([lookUp](const std::stop_token&, const Thread::Post&) { (*lookUp)(); }, Thread::Reads);
            try {
                if (!await(steadyNow(), [&] { return answer.wait_for(connectSlice) == std::future_status::ready; }))
                    throw Error(say("timed out: no answer to the look-up of the name %1", host.name));
                for (const std::string& address : answer.get())
                    addresses << QString::fromStdString(address);
            } catch (const Error& error) {
                note(host, error);
            }
        }
        return m_addresses[host.name];
    }

    PgHandle open(const ListedHost& host, const QString& wanted) const
    {
        QMap<QString, QString> overrides{{"host", host.name}, {"hostaddr", host.address}, {"port", host.port}};
        if (!wanted.isEmpty())
            overrides["target_session_attrs"] = wanted;
        const Seconds started = steadyNow();
        PgHandle handle = startConnecting(m_spec, overrides);
        pg_conn* connection = handle.get();
        if (PQstatus(connection) == CONNECTION_BAD)
            throw ConnectionError(lastErrorOf(connection));
        PQsetNoticeProcessor(
            connection, [](void*, const char*) {}, nullptr);

        for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK; state = PQconnectPoll(connection)) {
            pollfd socket{};
            socket.fd = PQsocket(connection);
            socket.events = state == PGRES_POLLING_READING ? POLLIN : POLLOUT;
            if (state == PGRES_POLLING_FAILED || socket.fd < 0)
                throw ConnectionError(lastErrorOf(connection));
            if (!await(started, [&] { return poll(&socket, 1, static_cast<int>(connectSlice.count())) > 0; }))
                throw SilentHost(say("timed out: no answer from %1 port %2", PQhost(connection), PQport(connection)));
        }
        PQsetnonblocking(connection, 1);
        return handle;
    }

    ConnectionSpec m_spec;
    Seconds m_timeout;
    std::stop_token m_stop;
    NameService m_names;
    QMap<QString, QStringList> m_addresses;
    QStringList m_silent;
    QStringList m_errors;
};

} // namespace

std::vector<std::string> systemAddressesOf(const std::string& host)
{
    addrinfo wanted{};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (const int code = getaddrinfo(host.c_str(), nullptr, &wanted, &found); code != 0)
        throw Error(
            QString::fromStdString("could not translate host name \"" + host + "\" to address: " + gai_strerror(code)));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, freeaddrinfo);
    std::vector<std::string> addresses;
    for (const addrinfo* each = found; each; each = each->ai_next) {
        std::array<char, NI_MAXHOST> text{};
        if (getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0)
            addresses.emplace_back(text.data());
    }
    return addresses;
}

PgHandle connectToPostgres(const ConnectionSpec& spec, const QString& application, const std::stop_token& stop,
                           const NameService& names)
{
    const QMap<QString, QString> options = optionsInForce(spec);
    const std::vector<ListedHost> hosts = listedHosts(options);
    HostDialer dialer(spec.with("application_name", application).with("client_encoding", "UTF8"),
                      connectTimeoutIn(options), stop, names);
    // libpq sees one host at a time, and would settle for the first.
    const bool prefersStandby = options.value("target_session_attrs") == u"prefer-standby" && hosts.size() > 1;
    for (const QString& wanted : prefersStandby ? QStringList{"standby", "any"} : QStringList{QString()}) {
        for (const ListedHost& host : hosts) {
            if (PgHandle connection = dialer.tryHost(host, wanted))
                return connection;
        }
    }
    throw ConnectionError(dialer.errors().isEmpty() ? "no host has an address" : dialer.errors());
}

QMap<QString, QString> optionsInForce(const ConnectionSpec& spec)
{
    // libpq reads its files first, and then stops at a mode that it does not know.
    const PgHandle unopened = startConnecting(spec, {{"sslmode", "none"}});
    QMap<QString, QString> options = takeOptions(PQconninfo(unopened.get()));
    options.remove("sslmode");
    options["password"] = QString::fromUtf8(PQpass(unopened.get()));
    return options;
}

QString lastErrorOf(const pg_conn* connection)
{
    // libpq repeats itself for each TLS mode, and indents its hints.
    QStringList lines = QString::fromUtf8(PQerrorMessage(connection)).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith('\t'); });
    lines.removeDuplicates();
    return lines.isEmpty() ? "the connection is closed" : lines.join("; ").simplified();
}

} // namespace qs
