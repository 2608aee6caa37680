#pragma once

#include "models/presenters/table.h"

namespace qs {

Table scheduleTable(const Sample& sample);
/// Null for a table whose system stores none.
QJsonValue schedulesJson(const TableStats& table);

} // namespace qs
