#pragma once

#include "models/figures/jobs.h"

#include <QJsonObject>

namespace qs {

/// The listed jobs, with their payloads if those were read.
QJsonObject jobsJson(const JobMatches& matches);
QString jobsCsv(const JobMatches& matches);
QJsonObject jobDetailJson(const JobDetail& detail);
/// Its times, worker, facts and attempts, for a terminal.
QString jobDetailText(const JobDetail& detail);
/// How many match, and how far the search got, as one or two sentences.
QString describeMatches(const JobMatches& matches);

} // namespace qs
