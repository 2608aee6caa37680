#pragma once

#include "models/monitor/fleet.h"

#include <QJsonObject>

namespace qs {

enum class CheckStatus { Healthy = 0, Warning = 1, Critical = 2, CouldNotSee = 3 };

/// Every alert of the watch counts, at its worst, even if it has closed since.
CheckStatus checkStatus(const Fleet& fleet);

QJsonObject checkJson(const Fleet& fleet);
QString checkText(const SourceView& monitor);

/// Why a source cannot be called well for what is not seen; empty if it can. Every output goes by this.
QString whyBlind(const SourceView& monitor);
/// The same where somebody should be woken for it, which a passing moment is not worth.
QString whyUnseen(const SourceView& monitor);

} // namespace qs
