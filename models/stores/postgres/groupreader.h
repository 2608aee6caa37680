#pragma once

#include "models/stores/postgres/discovery.h"

#include <map>

namespace qs {

using GroupsByQueue = std::map<QueueId, std::vector<GroupDepth>>;

/// The inboxes, tenants or groups of a table that hold the most ready jobs.
GroupsByQueue readDeepestGroups(PgConnection& connection, const QueueTable& table);

} // namespace qs
