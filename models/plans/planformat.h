#pragma once

#include "models/plans/plan.h"

#include <QJsonObject>

namespace qs {

/// "It can be undone", or why that is not so.
QString describeReversal(const Plan& plan);
QString describeCost(const Plan& plan);

QString planAsText(const Plan& plan);
QString resultAsText(const Result& result);

QJsonObject planAsJson(const Plan& plan);
QJsonObject resultAsJson(const Result& result);
Result resultFromJson(const QJsonObject& json);
QJsonArray stepsAsJson(const std::vector<Step>& steps);
std::vector<Step> stepsFromJson(const QJsonArray& json);

} // namespace qs
