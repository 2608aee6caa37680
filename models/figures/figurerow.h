#pragma once

#include "models/figures/reading.h"

#include <functional>
#include <variant>

namespace qs {

/// The history file stores a figure under this number. One that no code names can take any that is free.
enum class Metric {
    Ready,
    Scheduled,
    Running,
    Failed,
    OldestReady,
    JobsIn,
    JobsOut,
    DeadTuples,
    LiveTuples,
    VacuumThreshold,
    Subtransactions,
    SubtransTraffic,
    HorizonAge,
    WaitP50,
    WaitP95,
    WaitP99,
    RunP50,
    RunP95,
    RunP99,
    Failures,
    Retries,
    Retrying = 22,
    Inserts = 26,
    Deletes,
};

/// One row of the table of figures, which history, JSON, the metrics, the protocol and the public view all read. Its
/// scope is what it is a figure of, and its unit that of its type. Over time, each keeps its lows and highs.
template <typename Of>
struct FigureRow {
    /// In JSON, CSV and the protocol.
    const char* id = nullptr;
    /// A member, or a function that works it out.
    std::variant<Count Of::*, Age Of::*, Rate Of::*, Count (*)(const Of&), Age (*)(const Of&), Rate (*)(const Of&)>
        source;
    Metric number = Metric::Ready;
    /// Whether a wall may show it.
    bool isPublic = false;
    /// After "queuescope_"; null if it has none of its own.
    const char* metric = nullptr;
    const char* help = nullptr;
    /// Its metric is shared by several figures, and has the id as its `state`.
    bool isState = false;
    /// Where the protocol does not use the id.
    const char* protocolName = nullptr;
    /// For how long its points stay in memory. The history file has the rest.
    Seconds inMemory = 24h;
    /// It is zero for most queues, so its line begins only once it is not.
    bool isSparse = false;

    /// Calls `take` with its reading.
    template <typename Take>
    void read(const Of& subject, Take take) const
    {
        std::visit([&](auto from) { take(std::invoke(from, subject)); }, source);
    }

    /// Calls `take` with the pointer to its member, if it is one.
    template <typename Take>
    void withMember(Take take) const
    {
        std::visit(
            [&](auto from) {
                if constexpr (std::is_member_pointer_v<decltype(from)>)
                    take(from);
            },
            source);
    }
};

} // namespace qs
