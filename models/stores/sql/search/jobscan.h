#pragma once

#include "models/stores/sql/search/tablecursor.h"

#include <stop_token>

namespace qs {

struct ScanProgress {
    double fraction = 0;
    /// Every row was looked at.
    bool isComplete = false;
    /// Why some tables could not be read, as sentences.
    QStringList problems;
};

/// Reads the jobs that match a filter: in one statement where the table is small or an index finds them, and otherwise
/// in short steps. No statement outlasts the time limit of watching, and no snapshot outlasts its statement.
struct JobScan {
    /// Makes the statement for the rows of a range. The range's condition includes the filter.
    std::function<QString(const JobSql&, const RowRange&)> statement;
    std::function<void(const JobSql&, const Reply&)> take;
    /// A further condition for each table; empty to leave the table out.
    std::function<QString(const JobSql&)> narrow = [](const JobSql&) { return "true"; };
    /// Called after each step.
    std::function<void(const ScanProgress&)> report = [](const ScanProgress&) {};
    Seconds timeLimit = 24h;

    ScanProgress run(StoreSession& session, const std::vector<JobTable>& tables, const JobFilter& filter,
                     const std::stop_token& stop) const;
};

} // namespace qs
