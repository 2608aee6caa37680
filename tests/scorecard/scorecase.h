#pragma once

#include "models/figures/units.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace qs::test {

/// How one queue system is installed, filled and worked: a file in systems/.
struct StagedSystem {
    QString name;
    /// JavaScript that makes the real client create its tables. Without it they come from tests/layouts.
    QString install;
    QString prepare;
    QString filler;
    /// What its processes write every second to show that they live.
    QString heartbeat;
    /// What a worker runs once.
    QString connect;
    QString enqueue;
    /// Gives `ids`, which are the $1 of `finish`.
    QString claim;
    QString finish;
};

/// A connection that runs a script and then sits idle, or runs it again and again.
struct CaseSession {
    QString name;
    QString sql;
    std::optional<Seconds> every;
    Seconds after{};
    int copies = 1;
};

struct Workload {
    bool heartbeat = true;
    /// Jobs a second.
    int arrivals = 0;
    int workers = 0;
    int batch = 5;
    Seconds jobTakes{};
    /// The workers disconnect between two jobs, and come back.
    Seconds workersLeaveAt{};
    Seconds workersAwayFor{};
    std::vector<CaseSession> sessions;
    /// The errors of its statements are part of the case.
    bool statementsFail = false;
};

struct Expectation {
    /// The first alert must have one of these rules. Empty for a healthy workload.
    QStringList roots;
    bool noteIsEnough = false;
    /// Regular expressions, in any case: for the first alert, and for the verdict and all alerts together.
    QStringList says;
    QStringList saysSomewhere;
    QStringList neverSays;
};

/// A file in cases/, on one size of table.
struct ScoreCase {
    QString group;
    QString name;
    bool isLarge = false;
    StagedSystem system;

    /// Scripts, each on a connection of its own: before the held sessions, and after them.
    QStringList stage;
    QStringList then;
    Workload workload;
    /// A streaming standby is watched instead, once these have run on it.
    std::optional<QStringList> onStandby;
    Seconds watch{};
    /// With the hold times of the window and `serve`, not the shorter ones of `check`.
    bool isEndless = false;

    Expectation expected;
    /// Why the product is known to get it wrong.
    QString knownMiss;

    QString id() const { return name + (isLarge ? ".large" : ".small"); }
    bool isIncident() const { return !expected.roots.isEmpty(); }
};

/// Those whose "group/name.size" matches QUEUESCOPE_SCORECARD_CASES; without it, all.
std::vector<ScoreCase> selectedCases();

} // namespace qs::test
