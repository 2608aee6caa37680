#pragma once

#include "tests/support/database.h"

namespace qs::test {

/// pgmq queues q1, q2 and so on beside `emails`, each with this many ready messages that are due from now on.
void createPgmqQueues(Database& db, int queues, int messagesEach);

/// A pg-boss in each of the schemas boss1, boss2 and so on.
void createBossSchemas(Database& db, int schemas);

} // namespace qs::test
