#pragma once

#include "models/monitor/fleet.h"

#include <QJsonObject>

namespace qs {

enum class CheckStatus { Healthy = 0, Warning = 1, Critical = 2, CouldNotSee = 3 };

/// Every alert of the watch counts, at its worst, even if it has closed since.
CheckStatus checkStatus(const Fleet& fleet);

QJsonObject checkJson(const Fleet& fleet);
QString checkText(const SourceView& monitor);

} // namespace qs
