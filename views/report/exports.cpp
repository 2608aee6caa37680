#include "views/report/exports.h"

#include "models/files/files.h"
#include "views/charts/chartstack.h"
#include "views/report/reporthtml.h"

#include <QBuffer>
#include <QTimer>

#include <functional>
#include <memory>

namespace qs {

static void withPlots(SourceView& monitor, const IncidentStory& story, QObject* context,
                      const std::function<void(const IncidentPlots&)>& take)
{
    withChartData(
        {&monitor, story.queue}, story.range, context,
        [story, take](const ChartData& data) {
            take({story, data});
        },
        IncidentPlots::stepFor(story.range));
}

static QString cssIn(std::optional<ThemeKind> theme)
{
    if (!theme)
        return incidentCss();
    const bool isDark = theme == ThemeKind::Dark;
    return incidentCss()
        .replace("screen and (prefers-color-scheme: dark)", isDark ? "screen" : "not all")
        .replace("light dark", isDark ? "dark" : "light");
}

void withChartData(const Selection& selection, TimeRange range, QObject* context,
                   const std::function<void(const ChartData&)>& take, Seconds step)
{
    const auto answer = [selection, take](const std::shared_ptr<const StoredHistory>& past) {
        if (selection.monitor)
            take({selection, past});
    };
    if (!selection.monitor->capabilities().keepsHistory)
        return QTimer::singleShot(0, context, [answer] { answer(nullptr); });
    selection.monitor->recall(selection.queue.value_or(QueueId()), range, step, context, [answer](StoredHistory past) {
        answer(std::make_shared<const StoredHistory>(std::move(past)));
    });
}

QByteArray chartPng(const ChartData& data, TimeRange range)
{
    QBuffer buffer;
    ChartStack::picture(data, range, {1120, 760}).save(&buffer, "PNG");
    return buffer.data();
}

void withReport(const std::vector<SourceView*>& monitors, TimeRange range, QObject* context,
                const std::function<void(const QString&)>& take, std::optional<ThemeKind> theme)
{
    const auto sections = std::make_shared<std::vector<ReportSection>>();
    const auto waiting = std::make_shared<size_t>(1);
    const auto finishOne = [sections, waiting, take, theme] {
        if (--*waiting == 0)
            take(standaloneHtml("Queue report", reportHtml(*sections), cssIn(theme)));
    };
    for (SourceView* monitor : monitors) {
        ReportSection& section = sections->emplace_back(ReportSection{{*monitor, range}});
        const auto nextChart = [&] {
            ++*waiting;
            section.charts.emplace_back();
            return [=, index = sections->size() - 1, chart = section.charts.size() - 1](const IncidentPlots& plots) {
                (*sections)[index].charts[chart] = plots;
                finishOne();
            };
        };
        for (const IncidentStory& story : section.summary.incidents)
            withPlots(*monitor, story, context, nextChart());
        for (const QueueId& queue : section.summary.queues)
            withChartData(
                {monitor, queue}, range, context,
                [range, keep = nextChart()](const ChartData& data) {
                    keep({data, range});
                },
                IncidentPlots::stepFor(range));
    }
    QTimer::singleShot(0, context, finishOne);
}

void withIncidentReport(SourceView& monitor, const QString& alertId, QObject* context,
                        const std::function<void(const QString&)>& take)
{
    const auto incident = incidentWithAlert(monitor.allAlerts(), alertId);
    withIncidentHtml(monitor, alertId, context,
                     [take, title = incident ? incident->headline() : QString()](const QString& html) {
                         take(html.isEmpty() ? html : standaloneHtml(title, html, incidentCss()));
                     });
}

void withIncidentHtml(SourceView& monitor, const QString& alertId, QObject* context,
                      const std::function<void(const QString&)>& take)
{
    const auto incident = incidentWithAlert(monitor.allAlerts(), alertId);
    if (!incident)
        return QTimer::singleShot(0, context, [take] { take({}); });
    const IncidentStory story(monitor, *incident);
    withPlots(monitor, story, context, [story, take](const IncidentPlots& plots) { take(incidentHtml(story, plots)); });
}

QString incidentCss()
{
    return fileText(":/resources/incident.css");
}

} // namespace qs
