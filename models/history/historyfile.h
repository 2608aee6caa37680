#pragma once

#include "models/figures/units.h"

#include <QVariantList>

#include <functional>

namespace qs {

/// The history file is not a database, or is corrupt.
class DamagedHistory : public Error
{
public:
    using Error::Error;
};

/// The SQLite file behind the history. It stays on the thread that opened it; every call may throw an Error.
class HistoryFile
{
public:
    static constexpr int format = 1;
    using Rows = std::vector<QVariantList>;

    /// Creates it if need be, and refuses a newer format.
    explicit HistoryFile(const QString& path);
    ~HistoryFile();

    /// Runs sql/history/NAME.sql.
    Rows run(const QString& name, const QVariantList& values = {});
    /// All or nothing. One that reads sees the file as it was at its start.
    void transaction(bool writes, const std::function<void()>& work);
    qint64 bytesInUse();
    /// Hands free pages back to the file system.
    void shrink();

private:
    struct Connection;

    Rows execute(const QString& sql, const QVariantList& values = {});

    std::unique_ptr<Connection> m_connection;
};

} // namespace qs
