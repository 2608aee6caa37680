#pragma once

#include "tests/support/programs.h"

#include <QTemporaryDir>
#include <QUrl>

namespace qs::test {

/// A real `serve` with its API on, under an account of its own.
class SharedServe
{
public:
    static constexpr auto token = "0123456789abcdef-team";

    /// The TOML goes on from [serve], and must name the sources.
    explicit SharedServe(const QString& toml, const QString& interval = "300ms");

    void start();
    Finished stop() { return m_process->stop(); }
    const QString& url() const { return m_url; }
    int port() const { return QUrl(m_url).port(); }
    qint64 pid() const { return m_process->process().processId(); }
    QString home() const { return m_home.path(); }

    /// Runs a command with the token.
    static Finished client(const QStringList& arguments);
    /// Sends these bytes, and returns what has come by the time of a whole answer or the end of the connection.
    QByteArray exchange(const QByteArray& request) const;
    QByteArray get(const QString& path, const QString& bearer = token) const;

private:
    QTemporaryDir m_home;
    QString m_url;
    std::unique_ptr<Background> m_process;
};

/// A [[source]] for a config.
QString sourceToml(const QString& name, const QString& url);

} // namespace qs::test
