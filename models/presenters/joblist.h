#pragma once

#include "models/presenters/table.h"

namespace qs {

/// Tells a job's row from those of all other queues.
QString jobRowKey(const JobRef& job);
/// The window's list. It leaves out the columns that would only repeat the filter.
Table jobListTable(const JobMatches& matches, const JobFilter& filter);

enum class JobGrouping { State, Error, Kind };

/// A row's key is the name of its state, its error pattern or its kind.
Table jobGroupTable(const JobMatches& matches, JobGrouping grouping);
/// The key of the group that a filter keeps to; empty for none.
QString groupOf(const JobFilter& filter, JobGrouping grouping);
JobFilter withGroup(JobFilter filter, JobGrouping grouping, const QString& key);

/// "2,048 jobs match", or how far a search has got. Only a complete search is said to have found nothing.
QString searchStatus(const JobMatches& matches);

} // namespace qs
