#pragma once

#include "models/figures/sample.h"
#include "models/stores/pacedquery.h"

namespace qs {

struct QueueTable;
struct RedisLibrary;

/// Reads what of a library's state its description has no words for.
class LibraryReader
{
public:
    virtual ~LibraryReader() = default;
    virtual void prepare(Round& round, const Changes& changes) = 0;
    /// Adds to the table's schema and periodic tasks.
    virtual void complete(TableStats& stats, std::vector<BlindSpot>& blindSpots) const = 0;
};

/// What a store needs from the code of the queue libraries, which stands above it.
struct LibraryHooks {
    /// Gives null for a table that needs none.
    std::unique_ptr<LibraryReader> (*readerFor)(const QueueTable&) = nullptr;
    /// Such a schema is watched, but never altered.
    bool (*isNewerThanKnown)(const TableStats&) = nullptr;
    /// An action's target may be the schema's name in place of the table's.
    bool (*isNamedBySchema)(const QString& system) = nullptr;
    std::vector<const RedisLibrary*> inRedis;
};

} // namespace qs
