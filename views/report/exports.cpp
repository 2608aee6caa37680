#include "views/report/exports.h"

#include "models/files/files.h"
#include "views/charts/chartstack.h"
#include "views/report/reporthtml.h"

#include <QBuffer>
#include <QTimer>

#include <functional>
#include <memory>

namespace qs {

void withChartData(const Selection& selection, TimeRange range, QObject* context,
                   const std::function<void(const ChartData&)>& take)
{
    const auto answer = [selection, take](const std::shared_ptr<const StoredHistory>& past) {
        if (selection.monitor)
            take({selection, past});
    };
    if (!selection.monitor->capabilities().keepsHistory)
        return QTimer::singleShot(0, context, [answer] { answer(nullptr); });
    selection.monitor->recall(selection.queue.value_or(QueueId()), range, 0s, context, [answer](StoredHistory past) {
        answer(std::make_shared<const StoredHistory>(std::move(past)));
    });
}

QByteArray chartPng(const ChartData& data, TimeRange range)
{
    QBuffer buffer;
    ChartStack::picture(data, range, {1120, 680}).save(&buffer, "PNG");
    return buffer.data();
}

void withReport(const std::vector<SourceView*>& monitors, TimeRange range, QObject* context,
                const std::function<void(const QString&)>& take)
{
    const auto sections = std::make_shared<std::vector<ReportSection>>();
    const auto waiting = std::make_shared<size_t>(1);
    const auto finishOne = [sections, waiting, take] {
        if (--*waiting == 0)
            take(reportHtml(*sections));
    };
    for (SourceView* monitor : monitors) {
        ReportSection& section = sections->emplace_back(ReportSection{{*monitor, range}});
        section.charts.resize(section.summary.queues.size());
        for (size_t chart = 0; chart < section.charts.size(); ++chart) {
            ++*waiting;
            withChartData({monitor, section.summary.queues[chart]}, range, context,
                          [=, index = sections->size() - 1](const ChartData& data) {
                              (*sections)[index].charts[chart] = chartPng(data, range);
                              finishOne();
                          });
        }
    }
    QTimer::singleShot(0, context, finishOne);
}

void withIncidentHtml(SourceView& monitor, const QString& alertId, QObject* context,
                      const std::function<void(const QString&)>& take)
{
    const Alert* alert = monitor.alert(alertId);
    const QString html = alert ? say("<h1>%1</h1><p>%2</p><p>%3</p>", alert->finding.summary.toHtmlEscaped(),
                                     alert->finding.cause.toHtmlEscaped(), alert->finding.nextStep.toHtmlEscaped())
                               : QString();
    QTimer::singleShot(0, context, [take, html] { take(html); });
}

QString incidentCss()
{
    return fileText(":/resources/incident.css");
}

} // namespace qs
