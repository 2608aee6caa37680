#include "models/stores/sqlite/sqlitefunctions.h"

#include "models/figures/format.h"
#include "models/files/files.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <sqlite3.h>

namespace qs {

namespace {

using LogIndex = SqliteFile::LogIndex;

/// Only Linux lists locks with their holders.
QStringList oldReaders(const LogIndex& index)
{
    const QRegularExpression readLock(say(R"(POSIX +ADVISORY +READ +(\d+) \w+:\w+:%1 (\d+) (\d+))", index.inode));
    QStringList readers;
    for (const auto& lock : readLock.globalMatch(fileText("/proc/locks"))) {
        const QString pid = lock.captured(1);
        for (int i = 0; i < LogIndex::readLocks; ++i) {
            const int byte = LogIndex::firstReadLock + i;
            // The first lock's holder reads the database file alone, so nothing can be copied into that.
            const bool isInTheWay = i == 0 || index.readMarks[i] <= index.copied;
            if (isInTheWay && byte >= lock.captured(2).toLongLong() && byte <= lock.captured(3).toLongLong() &&
                pid.toLongLong() != QCoreApplication::applicationPid())
                readers << say("pid %1 (%2)", pid, fileText(say("/proc/%1/comm", pid)).simplified());
        }
    }
    readers.removeDuplicates();
    return readers;
}

const SqliteSubject& subjectOf(sqlite3_context* context)
{
    return *static_cast<const SqliteSubject*>(sqlite3_user_data(context));
}

} // namespace

void addFileFunctions(sqlite3* database, SqliteSubject& subject)
{
    const auto add = [&](const char* name, int arguments, void (*call)(sqlite3_context*, int, sqlite3_value**)) {
        sqlite3_create_function(database, name, arguments, SQLITE_UTF8 | SQLITE_DIRECTONLY, &subject, call, nullptr,
                                nullptr);
    };
    add("file_version", 0, [](sqlite3_context* context, int, sqlite3_value**) {
        const SqliteFile::State& state = subjectOf(context).state;
        sqlite3_result_int64(context, static_cast<qint64>(qHashMulti(0, state.changeCounter, state.logVersion,
                                                                     epochSeconds(state.modifiedAt))));
    });
    add("file_change_counter", 0, [](sqlite3_context* context, int, sqlite3_value**) {
        if (const SqliteFile::State state = subjectOf(context).file.state(); !state.usesLog)
            sqlite3_result_int64(context, state.changeCounter);
    });
    add("file_inode", 0, [](sqlite3_context* context, int, sqlite3_value**) {
        sqlite3_result_int64(context, static_cast<qint64>(subjectOf(context).file.inode()));
    });
    add("wal_frames", 1, [](sqlite3_context* context, int, sqlite3_value** arguments) {
        if (const auto index = subjectOf(context).file.logIndex())
            sqlite3_result_int64(context, sqlite3_value_int(arguments[0]) == 0 ? index->frames : index->copied);
    });
    add("wal_readers", 0, [](sqlite3_context* context, int, sqlite3_value**) {
        if (const auto index = subjectOf(context).file.logIndex())
            sqlite3_result_text(context, oldReaders(*index).join('\n').toUtf8().constData(), -1, SQLITE_TRANSIENT);
    });
}

} // namespace qs
