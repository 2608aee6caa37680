#pragma once

#include "models/config/proposal.h"
#include "models/stores/postgres/discovery.h"

namespace qs {

/// The tables that look like a queue or an outbox, and that no description fits yet.
std::vector<Proposal> findCandidates(PgConnection& connection, const std::vector<SystemDescription>& systems);

} // namespace qs
