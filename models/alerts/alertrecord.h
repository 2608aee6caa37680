#pragma once

#include "models/alerts/alertbook.h"

#include <QJsonObject>

namespace qs {

/// An alert whole, for the history file.
QJsonObject alertToRecord(const Alert& alert);
Alert alertFromRecord(const QJsonObject& record);

} // namespace qs
