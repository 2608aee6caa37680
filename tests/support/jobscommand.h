#pragma once

#include "tests/support/programs.h"

namespace qs::test {

/// Runs `queuescope jobs` with JSON output.
Finished runJobs(const QString& url, const QStringList& arguments);
/// The JSON of a search. Throws unless it is complete.
QJsonObject findJobs(const QString& url, const QStringList& filter);
qint64 countJobs(const QString& url, const QStringList& filter);
/// As in "1 failed, 6 ready".
QString jobsByState(const QString& url, const QStringList& filter = {});
/// Applies an operation and gives its tally, as in "5 changed, 1 held"; or its message, if it did not run.
QString applyToJobs(const QString& url, const QStringList& arguments);

} // namespace qs::test
