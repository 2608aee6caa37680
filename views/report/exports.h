#pragma once

#include "models/presenters/chartdata.h"
#include "views/theme.h"

#include <functional>

namespace qs {

/// Recalls a queue's range, with a step or else every point. It answers later, unless the context or the source has
/// gone.
void withChartData(const Selection& selection, TimeRange range, QObject* context,
                   const std::function<void(const ChartData&)>& take, Seconds step = 0s);

QByteArray chartPng(const ChartData& data, TimeRange range);

/// Gathers the HTML report of these sources, likewise. Without a theme, it takes the reader's.
void withReport(const std::vector<SourceView*>& monitors, TimeRange range, QObject* context,
                const std::function<void(const QString&)>& take, std::optional<ThemeKind> theme = {});
/// The report of only the incident that has this alert; empty if there is none.
void withIncidentReport(SourceView& monitor, const QString& alertId, QObject* context,
                        const std::function<void(const QString&)>& take);

/// The inside of <main> for that incident; empty if there is none. It needs no GUI.
void withIncidentHtml(SourceView& monitor, const QString& alertId, QObject* context,
                      const std::function<void(const QString& mainHtml)>& take);
/// The style sheet for that, light or dark as the reader prefers.
QString incidentCss();

} // namespace qs
