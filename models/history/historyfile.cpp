#include "models/history/historyfile.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

#include <QFile>
#include <QHash>
#include <QMetaType>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>
#include <QVariantList>

#include <functional>

namespace qs {

struct HistoryFile::Connection {
    const QString name = QUuid::createUuid().toString();
    QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", name);

    ~Connection()
    {
        database = QSqlDatabase();
        QSqlDatabase::removeDatabase(name);
    }
};

HistoryFile::HistoryFile(const QString& path) : m_connection(std::make_unique<Connection>())
{
    QSqlDatabase& database = m_connection->database;
    database.setDatabaseName(path);
    database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=10000");
    if (!database.open())
        throw Error(database.lastError().text());

    // Evidence can quote queries. SQLite gives its other files the same permissions.
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner);
    const int found = execute("PRAGMA user_version").at(0).at(0).toInt();
    if (found > format)
        throw Error(say("it has format %1, and this Queuescope reads format %2", found, format));
    // A commit to the log survives a killed process without waiting for the disk.
    for (const char* pragma :
         {"auto_vacuum = INCREMENTAL", "journal_mode = WAL", "synchronous = NORMAL", "journal_size_limit = 4194304"})
        execute(say("PRAGMA %1", pragma));
    if (found == 0) {
        transaction(true, [&] {
            for (const QString& statement : sqlFile("history/schema").split(';', Qt::SkipEmptyParts))
                execute(statement);
        });
    }
    run("times_schema");
}

HistoryFile::~HistoryFile() = default;

HistoryFile::Rows HistoryFile::run(const QString& name, const QVariantList& values)
{
    return execute(sqlFile("history/" + name), values);
}

void HistoryFile::transaction(bool writes, const std::function<void()>& work)
{
    execute(writes ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
        work();
        execute("COMMIT");
    } catch (const Error&) {
        m_connection->database.rollback();
        throw;
    }
}

qint64 HistoryFile::bytesInUse()
{
    return run("bytes_in_use").at(0).at(0).toLongLong();
}

void HistoryFile::shrink()
{
    // Qt steps a statement without columns once, and each step frees one page.
    transaction(true, [&] {
        for (int free = execute("PRAGMA freelist_count").at(0).at(0).toInt(); free > 0; --free)
            execute("PRAGMA incremental_vacuum(1)");
    });
}

HistoryFile::Rows HistoryFile::execute(const QString& sql, const QVariantList& values)
{
    QSqlQuery query(m_connection->database);
    query.setForwardOnly(true);
    Rows rows;
    if (query.prepare(sql)) {
        // Qt binds a null string as NULL, which no key equals.
        for (const QVariant& value : values)
            query.addBindValue(value.typeId() == QMetaType::QString ? QString("").append(value.toString()) : value);
        query.exec();
    }
    for (const int columns = query.record().count(); query.isActive() && query.next();) {
        QVariantList& row = rows.emplace_back();
        for (int column = 0; column < columns; ++column)
            row << query.value(column);
    }
    const QSqlError error = query.lastError();
    constexpr int corrupt = 11;
    constexpr int notADatabase = 26;
    if (const int code = error.nativeErrorCode().toInt() & 0xff; code == corrupt || code == notADatabase)
        throw DamagedHistory(error.databaseText());
    if (error.isValid())
        throw Error(error.databaseText().isEmpty() ? error.driverText() : error.databaseText());
    return rows;
}

} // namespace qs
