#include "models/libraries/libraries.h"

#include "models/libraries/boringnode/library.h"
#include "models/libraries/pgboss/library.h"
#include "models/stores/sql/readers/statusreader.h"

#include <algorithm>

namespace qs {

const std::vector<Library>& allLibraries()
{
    static const std::vector<Library> libraries{pgBossLibrary(), boringnodeLibrary()};
    return libraries;
}

const Library* libraryNamed(const QString& system)
{
    for (const Library& library : allLibraries()) {
        if (library.system == system)
            return &library;
    }
    return nullptr;
}

std::unique_ptr<LibraryReader> libraryReaderFor(const QueueTable& table)
{
    const Library* library = libraryNamed(table.layout.status.schedules.text);
    return library && library->scheduleReader ? library->scheduleReader(table) : nullptr;
}

const Library& redisLibrary()
{
    for (const Library& library : allLibraries()) {
        if (library.redisReader)
            return library;
    }
    throw Error("no library that Queuescope knows keeps its jobs in Redis");
}

bool isNewerThanKnown(const TableStats& table)
{
    return table.schema.isKnown() &&
           std::any_of(allLibraries().begin(), allLibraries().end(), [&](const Library& library) {
               return library.isNewerThanKnown && library.isNewerThanKnown(table);
           });
}

void addLibraryFetchIndexFixes(const TableStats& table, QStringList& actions)
{
    for (const Library& library : allLibraries()) {
        if (library.addFetchIndexFixes && table.schema.isKnown())
            library.addFetchIndexFixes(table, actions);
    }
}

} // namespace qs
