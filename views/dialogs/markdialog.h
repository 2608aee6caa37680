#pragma once

#include "models/monitor/fleet.h"

class QWidget;

namespace qs {

/// Asks for the text of a marker, or with an alert's id of a note on that, and adds it.
void askForMark(Fleet& fleet, SourceView& monitor, const QString& alertId, QWidget* parent);

} // namespace qs
