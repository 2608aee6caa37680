#pragma once

#include "models/sample/jobs.h"

#include <QJsonObject>

namespace qs {

enum class Secrets { Masked, Revealed };

/// The listed jobs, with their payloads if those were read.
QJsonObject jobsJson(const JobMatches& matches, Secrets secrets);
QString jobsCsv(const JobMatches& matches, Secrets secrets);
QJsonObject jobDetailJson(const JobDetail& detail, Secrets secrets);
/// Its times, worker, facts and attempts, for a terminal.
QString jobDetailText(const JobDetail& detail, Secrets secrets);
/// How many match, and how far the search got, as one or two sentences.
QString describeMatches(const JobMatches& matches);

} // namespace qs
