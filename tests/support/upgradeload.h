#pragma once

#include "tests/support/database.h"
#include "tests/support/programs.h"

namespace qs::test {

/// Runs `queuescope fix` with JSON output.
Finished runFix(const QString& url, const QStringList& arguments);

/// How many times smaller the first measurement whose name ends so became.
double proofRatio(const Finished& run, const QString& ending);

struct UpgradeUnderLoad {
    Finished fix;
    Seconds took{};
    /// The workers' own account: handled, twice, errors, slowestMs.
    QJsonObject workers;
};

/// Upgrades pg-boss 12.29 with 25 partitions of `jobsEach` ready jobs, while its real workers run.
UpgradeUnderLoad upgradeUnderLoad(Database& db, int jobsEach);

} // namespace qs::test
