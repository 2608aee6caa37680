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

/// The inside of <main> for the incident that has this alert; empty if there is none. It needs no GUI.
void withIncidentHtml(SourceView& monitor, const QString& alertId, QObject* context,
                      const std::function<void(const QString& mainHtml)>& take);
/// The style sheet for that, light or dark as the reader prefers.
QString incidentCss();

} // namespace qs
