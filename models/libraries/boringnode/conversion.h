#pragma once

#include "models/libraries/boringnode/sqltables.h"
#include "models/plans/plan.h"

namespace qs {

/// One schedule's five dates, in the order of scheduleDateColumns.
struct ConvertedSchedule {
    QString id;
    std::vector<std::optional<qint64>> epochs;

    bool operator==(const ConvertedSchedule&) const = default;
};

/// Converts every date of a table without changing it, and adds the preview and the zone's evidence to the plan.
/// Throws an Error if a zone is needed and not given, or a date cannot be converted.
std::vector<ConvertedSchedule> convertSchedules(SqlLink& link, const SqlTable& table, Plan& plan);

} // namespace qs
