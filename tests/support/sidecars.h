#pragma once

#include "app/demo/pgserver.h"
#include "models/figures/units.h"

#include <QHttpServer>
#include <QJsonObject>
#include <QMap>
#include <QProcess>
#include <QTemporaryDir>

namespace qs::test {

/// A server program on a free loopback port, with a directory of its own.
class Sidecar
{
public:
    ~Sidecar() { stop(); }

    int port() const { return m_port; }
    void start();
    void stop();

protected:
    Sidecar();
    /// Writes a file that the server's account owns, and returns its path.
    QString give(const QString& name, const QString& text) const;

    QTemporaryDir m_directory{"/tmp/queuescope-XXXXXX"};
    QProcess m_process;
    int m_port = 0;
};

/// PgBouncer. By default every client shares its one server connection.
class Bouncer : public Sidecar
{
public:
    explicit Bouncer(const PgServer& server, const QString& mode = "transaction", int poolSize = 1);
    QString reroute(const QString& url) const;
};

/// An sshd that takes one throwaway key.
class Bastion : public Sidecar
{
public:
    Bastion();
    /// The keys of a [[source]] that goes through it.
    QString toml() const;
};

/// An HTTP server that keeps what it is sent.
class WebReceiver
{
public:
    struct Request {
        QString path;
        QByteArray contentType;
        QJsonObject body;
        Seconds at;
    };

    WebReceiver();
    QString url(const QString& path) const;
    std::vector<Request> requests(const QString& path) const;

    /// By path: the statuses to answer with before it answers 202. A 429 asks for three seconds.
    QMap<QString, QList<int>> refusals;

private:
    QHttpServer m_http;
    int m_port = 0;
    std::vector<Request> m_requests;
};

} // namespace qs::test
