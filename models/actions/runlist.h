#pragma once

#include "models/stores/sql/undo/undostore.h"

#include <QJsonArray>

namespace qs {

/// The runs on a server, the latest first, with what has become of their jobs.
QString runsAsText(const UndoStore& store);
QJsonArray runsAsJson(const UndoStore& store);

} // namespace qs
