#pragma once

#include "models/monitor/sourceview.h"
#include "models/presenters/table.h"

namespace qs {

Table queueTable(const Sample& sample);
Table groupTable(const QueueStats& queue);
/// Dead tuples and vacuum for each queue table, summed over its partitions.
Table tableTotals(const Sample& sample);
/// Every rule's result, those that need attention first.
Table checkTable(const SourceView& monitor);
/// Each row's key is its alert's id.
Table alertTable(const SourceView& monitor);

/// "last vacuum 4 min ago", or the progress of one that is running.
QString describeVacuum(const TableStats& table, const Sample& sample);

} // namespace qs
