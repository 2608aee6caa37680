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

static const Library* libraryNamed(const QString& system)
{
    for (const Library& library : allLibraries()) {
        if (library.system == system)
            return &library;
    }
    return nullptr;
}

static std::unique_ptr<LibraryReader> libraryReaderFor(const QueueTable& table)
{
    const Library* library = libraryNamed(table.layout.status.schedules.text);
    return library && library->scheduleReader ? library->scheduleReader(table) : nullptr;
}

static bool isNewerThanKnown(const TableStats& table)
{
    return table.schema.isKnown() &&
           std::any_of(allLibraries().begin(), allLibraries().end(), [&](const Library& library) {
               return library.isNewerThanKnown && library.isNewerThanKnown(table);
           });
}

const LibraryHooks& libraryHooks()
{
    static const LibraryHooks hooks = [] {
        LibraryHooks all{libraryReaderFor, isNewerThanKnown, [](const QString& system) {
                             return libraryNamed(system) && libraryNamed(system)->isNamedBySchema;
                         }};
        for (const Library& library : allLibraries()) {
            if (library.inRedis)
                all.inRedis.push_back(library.inRedis);
        }
        return all;
    }();
    return hooks;
}

void addLibraryFixes(const Rule& rule, const Sample& sample, Outcome& outcome)
{
    if (rule.id != u"fetch-index")
        return;
    for (Finding& finding : outcome.firing) {
        const TableStats* table = sample.table(finding.subject.table);
        for (const Library& library : allLibraries()) {
            if (library.addFetchIndexFixes && table && table->schema.isKnown() && !finding.actions.isEmpty())
                library.addFetchIndexFixes(*table, finding.actions);
        }
    }
}

} // namespace qs
