#pragma once

#include "models/stores/sql/catalog.h"

namespace qs {

/// Reads PostgreSQL's raw catalogs, in every schema. It takes no lock on any table of jobs.
Query<Catalog> postgresCatalogQuery(const std::vector<SystemDescription>& systems);

} // namespace qs
