#include "models/stores/sqlite/sqlitevfs.h"

#include <QFile>
#include <sqlite3.h>

namespace qs {

namespace {

sqlite3_vfs* systemVfs()
{
    return sqlite3_vfs_find(nullptr);
}

const sqlite3_io_methods* logSharingMethods(const sqlite3_io_methods* system)
{
    static const auto lockLog = system->xShmLock;
    static const sqlite3_io_methods methods = [&] {
        sqlite3_io_methods own = *system;
        // A reader takes the writer's, the checkpoint's and the recovery's lock to repair the log's index.
        own.xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
            constexpr int firstReadLock = 3;
            return first < firstReadLock && (flags & SQLITE_SHM_LOCK) != 0 ? SQLITE_BUSY
                                                                           : lockLog(file, first, count, flags);
        };
        return own;
    }();
    return &methods;
}

const sqlite3_io_methods* lockFreeMethods(const sqlite3_io_methods* system)
{
    static const sqlite3_io_methods methods = [&] {
        sqlite3_io_methods own = *system;
        own.xLock = own.xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; };
        own.xShmMap = nullptr;
        return own;
    }();
    return &methods;
}

template <bool sharesLog>
int openWithoutTrace(sqlite3_vfs* /*own*/, const char* name, sqlite3_file* file, int flags, int* outFlags)
{
    if ((flags & (SQLITE_OPEN_WAL | SQLITE_OPEN_MAIN_JOURNAL)) != 0)
        flags = (flags & ~(SQLITE_OPEN_CREATE | SQLITE_OPEN_READWRITE)) | SQLITE_OPEN_READONLY;
    // SQLite would create it next. It holds the database's shared lock by now, so nobody can delete it in between.
    if (sharesLog && (flags & SQLITE_OPEN_WAL) != 0 && !QFile::exists(QFile::decodeName(name).chopped(3) + "shm")) {
        file->pMethods = nullptr;
        return SQLITE_CANTOPEN;
    }
    const int result = systemVfs()->xOpen(systemVfs(), name, file, flags, outFlags);
    if (result == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB) != 0)
        file->pMethods = sharesLog ? logSharingMethods(file->pMethods) : lockFreeMethods(file->pMethods);
    return result;
}

template <bool sharesLog>
const char* registeredVfs(const char* name)
{
    static sqlite3_vfs vfs = *systemVfs();
    static const char* const registered = [&] {
        vfs.zName = name;
        vfs.xOpen = openWithoutTrace<sharesLog>;
        vfs.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
        sqlite3_vfs_register(&vfs, 0);
        return name;
    }();
    return registered;
}

} // namespace

const char* logSharingVfs()
{
    return registeredVfs<true>("queuescope-log-sharing");
}

const char* lockFreeVfs()
{
    return registeredVfs<false>("queuescope-lock-free");
}

} // namespace qs
