#pragma once

#include "tests/scorecard/clusters.h"
#include "tests/scorecard/replay.h"

namespace qs::test {

struct LiveRun {
    Recording recording;
    /// What the real monitor said at the end.
    Diagnosis diagnosis;
};

/// Stages a case on this server and watches it. Throws if it could not be staged.
LiveRun runLive(const ScoreCase& scoreCase, const Clusters& clusters, PgServer& server);

} // namespace qs::test
