#pragma once

#include "models/figures/format.h"
#include "models/figures/tablestats.h"

namespace qs {

/// What is known of one of a library's periodic tasks.
struct TaskState {
    bool isKnown = false;
    bool isDown = false;
    /// A clause; empty where nothing is known.
    QString text;
    /// The library's registry has no process for it.
    bool isMissing = false;
};

/// "3 days" where a table has room only for "3 d".
inline QString formatLongDuration(Seconds span)
{
    const QString text = formatDuration(span);
    return text.endsWith(u" d") ? text + "ays" : text;
}

inline TaskState stateOfTask(const TableStats& table, const QString& name)
{
    TaskState state;
    for (const PeriodicTask& task : table.periodicTasks.valueOr({})) {
        if (task.name != name)
            continue;
        if (!task.missing.isEmpty())
            return {true, true, task.missing, true};
        if (task.isSilent())
            state = {true, true, say("%1's %2 has not run for %3", table.system, name, formatDuration(task.silentFor))};
        else if (!state.isDown)
            state = {true, false, say("%1's %2 is running", table.system, name)};
    }
    return state;
}

/// Schedules and old rows are read seldom, so their readings hold for longer than a count does.
template <typename T>
QString whySlowReadingIsUnknown(const Reading<T>& reading, Instant now)
{
    if (!reading.isKnown())
        return reading.reason();
    return now - reading.readAt() > 30min ? say("it was last read %1 ago", formatDuration(now - reading.readAt())) : "";
}

} // namespace qs
