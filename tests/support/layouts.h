#pragma once

#include "tests/support/database.h"
#include "tests/support/otherstores.h"
#include "tests/support/programs.h"

namespace qs::test {

/// Gives a system the queue `emails` with 6 ready jobs, 2 scheduled, 1 running and 1 failed, where it has such states.
/// Graphile Worker and delayed_job run their real clients, which hold the running job for as long as the result lives.
/// The database's zone is far from UTC, so that a time without a zone shows it if it is misread.
std::unique_ptr<Background> installWithJobs(Database& db, const QString& system);

/// Solid Queue on MySQL or SQLite with the same jobs in `emails`, one ready job in `it's`, and the paused queue `held`.
void installSolidQueue(AnyStore& store);
/// Laravel's table on MySQL: jobs of `later` that are due in a day, and then jobs of `emails` that have waited 10 min.
void installLargeLaravelTable(AnyStore& store, int scheduled, int ready);

/// For a FROM on MySQL or SQLite: the column `seq`, from 1 to at most a million.
QString numbersUpTo(int last);

/// The store's expression for a time this far from now, as Active Record writes it.
QString railsTime(const AnyStore& store, Seconds shift);

/// Every row of every table outside the catalogs and pg-boss's list of processes, as sorted text.
QString dumpRows(Database& db);

} // namespace qs::test
