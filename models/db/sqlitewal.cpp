#include "models/db/sqlitewal.h"

#include "models/config/files.h"
#include "models/sample/format.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>
#include <sqlite3.h>
#include <sys/stat.h>

#include <optional>

namespace qs {

namespace {

/// The start of the -shm file, from https://www.sqlite.org/walformat.html.
struct WalIndexHeader {
    static constexpr int firstReadLock = 123;
    static constexpr int readLocks = 5;

    quint32 frames = 0;
    quint32 copied = 0;
    quint32 readMarks[readLocks]{};
};

/// Through SQLite's own mapping: to open and close that file would drop this process's locks on it.
std::optional<WalIndexHeader> walIndexHeaderOf(sqlite3* database)
{
    constexpr int regionBytes = 32768;
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    volatile void* region = nullptr;
    if (file && file->pMethods && file->pMethods->iVersion >= 2)
        file->pMethods->xShmMap(file, 0, regionBytes, 0, &region);
    if (!region)
        return std::nullopt;
    const auto* words = static_cast<const volatile quint32*>(region);
    return WalIndexHeader{words[4], words[24], {words[25], words[26], words[27], words[28], words[29]}};
}

/// Only Linux lists locks with their holders.
QStringList oldReaders(const WalIndexHeader& header, const QString& path)
{
    struct stat status {
    };
    if (::stat(QFile::encodeName(path + "-shm").constData(), &status) != 0)
        return {};
    const QRegularExpression readLock(
        say(R"(POSIX +ADVISORY +READ +(\d+) \w+:\w+:%1 (\d+) (\d+))", QString::number(status.st_ino)));
    QStringList readers;
    for (const auto& lock : readLock.globalMatch(fileText("/proc/locks"))) {
        const QString pid = lock.captured(1);
        for (int i = 0; i < WalIndexHeader::readLocks; ++i) {
            const int byte = WalIndexHeader::firstReadLock + i;
            // The first lock's holder reads the database file alone, so nothing can be copied into that.
            const bool isInTheWay = i == 0 || header.readMarks[i] <= header.copied;
            if (isInTheWay && byte >= lock.captured(2).toLongLong() && byte <= lock.captured(3).toLongLong() &&
                pid.toLongLong() != QCoreApplication::applicationPid())
                readers << say("pid %1 (%2)", pid, fileText(say("/proc/%1/comm", pid)).simplified());
        }
    }
    readers.removeDuplicates();
    return readers;
}

void walFramesFunction(sqlite3_context* context, int /*count*/, sqlite3_value** arguments)
{
    if (const auto header = walIndexHeaderOf(sqlite3_context_db_handle(context)))
        sqlite3_result_int64(context, sqlite3_value_int(arguments[0]) == 0 ? header->frames : header->copied);
}

void walReadersFunction(sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/)
{
    sqlite3* database = sqlite3_context_db_handle(context);
    if (const auto header = walIndexHeaderOf(database)) {
        const QStringList readers = oldReaders(*header, QString::fromUtf8(sqlite3_db_filename(database, "main")));
        sqlite3_result_text(context, readers.join('\n').toUtf8().constData(), -1, SQLITE_TRANSIENT);
    }
}

} // namespace

void addWalFunctions(sqlite3* database)
{
    constexpr int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
    sqlite3_create_function(database, "wal_frames", 1, flags, nullptr, walFramesFunction, nullptr, nullptr);
    sqlite3_create_function(database, "wal_readers", 0, flags, nullptr, walReadersFunction, nullptr, nullptr);
}

} // namespace qs
