#pragma once

#include "models/figures/sample.h"
#include "models/figures/tablesql.h"
#include "models/stores/libraryhooks.h"
#include "models/stores/round.h"
#include "models/stores/storesession.h"
#include "models/systems/systemdescription.h"

namespace qs {

/// What a reader is told before its first question.
struct ReadSetup {
    std::vector<SystemDescription> systems;
    LibraryHooks libraries;
    Peer peer;
    /// Without, it reads only the tables' statistics, indexes and schema.
    bool countsJobs = true;
};

/// Knows what to ask one source and what the replies mean, for the life of one connection. It does no I/O.
class SourceReader
{
public:
    virtual ~SourceReader() = default;

    /// Adds what it wants next. It is called again after each round trip, until it wants nothing or the poll ends.
    virtual void prepare(Round& round) = 0;
    /// All that it knows at the end of a poll. Only its epoch is the reader's own: it moves when the counters restart.
    virtual Sample sample(Instant now) = 0;

    /// Some table has no figures yet, so the poll may take more round trips than a steady one.
    virtual bool isStarting() const = 0;
    /// What its tables' descriptions say, as SQL for the user to paste.
    virtual SqlByTable describedSql() const { return {}; }

    /// How often it would like a look between polls, for what is too brief for a poll to see.
    virtual std::optional<Seconds> sessionSampleEvery(Instant) const { return std::nullopt; }
    virtual void prepareSessionSample(Round&) {}
};

} // namespace qs
