#pragma once

#include "models/figures/units.h"

#include <optional>
#include <vector>

namespace qs {

struct Schedule {
    QString id;
    bool paused = false;
    /// Negative once its time has passed. Empty if it has no next run.
    std::optional<Seconds> nextRunIn;
    /// Its date has no zone, and was read as UTC: it may be off by up to 14 hours.
    bool zoneUnknown = false;

    Seconds allowedLateness() const { return 2min + (zoneUnknown ? 14h : 0h); }
    bool isOverdue() const { return !paused && nextRunIn.value_or(0s) < -allowedLateness(); }
};

/// How @boringnode/queue's schedules are kept.
struct BoringnodeState {
    enum Layout { NoSchedules, V07, HalfWay, V08 };

    Layout layout = NoSchedules;
    /// "Knex" or "Kysely"; empty where that cannot be told.
    QString writer;
    /// MySQL columns that stop at 64 KB.
    bool hasNarrowText = false;
    bool hasBackup = false;
    std::vector<Schedule> schedules;

    bool needsUpgrade() const { return layout == V07 || layout == HalfWay; }
    QString layoutName() const
    {
        const char* const names[]{"no schedules", "0.7", "half-way", "0.8"};
        return names[layout];
    }
};

} // namespace qs
