#pragma once

#include "models/presenters/table.h"

namespace qs {

Table scheduleTable(const Sample& sample);
/// Null for a table whose system stores none, or whose schedules could not be read.
QJsonValue schedulesJson(const TableStats& table);

} // namespace qs
