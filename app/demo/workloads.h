#pragma once

#include "app/demo/stage.h"

namespace qs {

/// Creates the tables of pg-boss, River, Fedify, boringnode and an inbox, empty.
void createDemoLayouts(Stage& stage);

/// Producers and workers on all of them, keeping up. Each is an application of its own, such as "emails-worker".
void startHealthyLoad(Stage& stage);

/// Adds pg-boss jobs that have been due for a while.
void addBossJobs(Stage& stage, const QString& queue, int count, Seconds dueFor);
void startBossProducer(Stage& stage, const QString& queue, int jobsPerSecond);
void startBossWorker(Stage& stage, const QString& queue, int batch, Seconds runTime);
void startFedifyInstance(Stage& stage, const QString& application, bool consumes);
/// River's scheduler as it was: one savepoint for each due job, with the transaction then kept open this long.
void startSavepointPasses(Stage& stage, Seconds heldOpen);

} // namespace qs
