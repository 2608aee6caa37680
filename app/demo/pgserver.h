#pragma once

#include "models/stores/connectionspec.h"

#include <QProcess>
#include <QTemporaryDir>

namespace qs {

/// A throwaway PostgreSQL server. It and its files go when this object does, and the server also if we are killed.
/// It must be destroyed on the thread that started it.
class PgServer
{
public:
    struct Setup {
        /// Where initdb and postgres are; empty for the newest installed.
        QString binDirectory;
        /// "name=value".
        QStringList settings;
        /// It trusts whoever connects, so by default only a socket in its private directory is offered.
        bool listensOnLoopback = false;
        /// Makes it a streaming standby of the server at this URL.
        QString primary;
    };

    explicit PgServer(Setup setup);
    ~PgServer();

    void start();
    void stop();

    QString url(const QString& database) const;
    int port() const { return m_port; }
    QString dataDirectory() const { return m_directory.filePath("data"); }
    /// Hands a file to the account that the server runs as.
    static void giveToServer(const QString& path);

    /// Makes a process run as that account, and end when we do.
    static void runAsServer(QProcess& process);
    /// QUEUESCOPE_PG_BIN, else the newest in the usual places; throws an Error if there is none.
    static QString findBinDirectory();

private:
    void launch(QProcess& process, const QString& program, const QStringList& arguments) const;
    QString log() const;

    Setup m_setup;
    QTemporaryDir m_directory;
    int m_port = 5432;
    QProcess m_process;
};

} // namespace qs
