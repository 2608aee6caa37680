#pragma once

#include "models/alerts/alertbook.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

/// An alert whole, for the history file.
QJsonObject alertToRecord(const Alert& alert);
Alert alertFromRecord(const QJsonObject& stored);

/// Two of its parts, which `check` prints too.
QJsonArray observationsToJson(const std::vector<Observation>& observations);
QJsonObject impactToJson(const Impact& impact);
QJsonValue markerToJson(const std::optional<Marker>& marker);

} // namespace qs
