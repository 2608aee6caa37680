#pragma once

#include "models/presenters/table.h"

#include <QJsonArray>

namespace qs {

/// Everything that can run out, the fullest first. What could not be read is there too, as unknown.
std::vector<Gauge> gaugesOf(const Sample& sample);
/// "sequence", "transaction_ids", "multixacts", "notify_queue", "retained_wal", "table_size" or "toast_size".
QString gaugeKindName(GaugeKind kind);

Table gaugeTable(const Sample& sample);
QJsonArray gaugesJson(const Sample& sample);

} // namespace qs
