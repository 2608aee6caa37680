#pragma once

#include "models/stores/sql/catalog.h"

namespace qs {

struct Discovery {
    /// Side tables follow their main one.
    std::vector<QueueTable> tables;
    /// Tables that the config names and the database lacks.
    std::vector<BlindSpot> missing;
};

/// A table with one row for each job, and what can be done to those.
struct JobTable {
    QueueTable table;
    /// Its jobs have ended, and take no operation.
    bool isArchive = false;
    /// Their placeholders are not filled in yet.
    std::map<JobOperation, OperationDescription> operations;
    std::vector<JobPart> parts;
};

/// Finds the same systems, and gives the tables that their jobs are searched in. An archive may not exist.
Query<std::vector<JobTable>> jobTablesQuery(Dialect dialect, const std::vector<SystemDescription>& systems);

/// Finds queue tables by their columns, among the descriptions for that kind of store.
Query<Discovery> discoveryQuery(Dialect dialect, const std::vector<SystemDescription>& systems);

} // namespace qs
