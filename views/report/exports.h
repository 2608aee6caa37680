#pragma once

#include "models/presenters/chartdata.h"

#include <functional>

namespace qs {

/// Recalls every point of a queue's range, and answers later unless the context or the source has gone.
void withChartData(const Selection& selection, TimeRange range, QObject* context,
                   const std::function<void(const ChartData&)>& take);

QByteArray chartPng(const ChartData& data, TimeRange range);

/// Gathers the HTML report of these sources, likewise.
void withReport(const std::vector<SourceView*>& monitors, TimeRange range, QObject* context,
                const std::function<void(const QString&)>& take);

} // namespace qs
