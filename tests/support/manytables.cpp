#include "tests/support/manytables.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"
#include "tests/support/programs.h"

namespace qs::test {

void createPgmqQueues(Database& db, int queues, int messagesEach)
{
    db.run(readFile(sourcePath("tests/layouts/pgmq.sql")));
    for (int i = 1; i <= queues; ++i) {
        db.run(say("CREATE TABLE pgmq.q_q%1 (LIKE pgmq.q_emails INCLUDING ALL);"
                   "CREATE TABLE pgmq.a_q%1 (LIKE pgmq.a_emails INCLUDING ALL);"
                   "INSERT INTO pgmq.q_q%1 (vt) SELECT now() FROM generate_series(1, %2)",
                   i, messagesEach));
    }
}

void createBossSchemas(Database& db, int schemas)
{
    for (int i = 1; i <= schemas; ++i)
        db.run(sqlFile("demo/pg_boss_layout").replace("pgboss", say("boss%1", i)));
}

} // namespace qs::test
