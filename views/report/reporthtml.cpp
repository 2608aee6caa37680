#include "views/report/reporthtml.h"

#include "views/alerthtml.h"
#include "views/dialogs/planhtml.h"
#include "views/theme.h"

namespace qs {

namespace {

QString timelineHtml(const IncidentSummary& summary)
{
    QString rows;
    for (const auto& event : summary.timeline)
        rows += say("<tr><td class='time'>%1</td><td>%2</td><td>%3</td></tr>", formatDate(event.at),
                    event.what.toHtmlEscaped(), event.detail.toHtmlEscaped());
    return "<h2>Timeline</h2>" +
           (rows.isEmpty() ? "<p>Nothing happened.</p>" : "<div class='card'><table>" + rows + "</table></div>");
}

QString accountHtml(const IncidentSummary& summary)
{
    QString rows;
    for (const auto& [label, words] : summary.account)
        rows += say("<tr><td class='time'>%1</td><td>%2</td></tr>", label, words.toHtmlEscaped());
    return rows.isEmpty() ? rows : "<div class='card'><table>" + rows + "</table></div>";
}

QString causesHtml(const IncidentSummary& summary)
{
    QString html = summary.alerts.empty() ? "" : "<h2>Causes and evidence</h2>";
    for (const Alert& alert : summary.alerts) {
        const char* role = !alert.finding.matters() ? "Note" : alert.causes.empty() ? "Root cause" : "Symptom";
        const QString sql = alert.finding.sql.toHtmlEscaped();
        html += say(
            "<div class='card'><h3 style='color:%1'>%2: %3</h3>%4%5</div>",
            Theme::current().colorOf(healthOf(alert.peak)).name(), role, alert.rule.toHtmlEscaped(), alertHtml(alert),
            sql.isEmpty() ? sql : "<details><summary>SQL that shows it</summary><pre>" + sql + "</pre></details>");
    }
    return html;
}

QString actionsHtml(const IncidentSummary& summary)
{
    if (!summary.journalProblem.isEmpty())
        return say("<h2>Actions</h2><p>They are not known: %1.</p>", summary.journalProblem.toHtmlEscaped());
    QString html =
        summary.actions.empty() ? "<h2>Actions</h2><p>None was run from this account.</p>" : "<h2>Actions</h2>";
    for (const JournalEntry& action : summary.actions) {
        QString sql;
        for (const Step& step : action.steps)
            sql += step.sql.toHtmlEscaped() + ";\n";
        html +=
            say("<div class='card'><h3>%1 at %2</h3>%3<details><summary>Its SQL</summary><pre>%4</pre></details></div>",
                action.summary.toHtmlEscaped(), formatDate(action.at), resultHtml(action.result), sql);
    }
    return html;
}

QString sectionHtml(const ReportSection& section)
{
    const IncidentSummary& summary = section.summary;
    QString html =
        say("<h1>%1</h1><p class='time'>%2 to %3</p><div class='card verdict' style='border-color:%4'>%5</div>",
            summary.source.toHtmlEscaped(), formatDate(summary.range.from), formatDate(summary.range.to, true),
            Theme::current().colorOf(summary.health).name(), summary.headline.toHtmlEscaped());
    html += accountHtml(summary) + timelineHtml(summary) + (section.charts.empty() ? "" : "<h2>Charts</h2>");
    for (size_t i = 0; i < section.charts.size(); ++i) {
        const QueueId& queue = summary.queues[i];
        html += say("<h3>%1</h3><img alt=\"Charts of %1\" src='data:image/png;base64,%2'>",
                    say("%1 (%2 in %3)", queue.name, queue.system, queue.table).toHtmlEscaped(),
                    QString::fromLatin1(section.charts[i].toBase64()));
    }
    return html + causesHtml(summary) + actionsHtml(summary);
}

} // namespace

QString reportHtml(const std::vector<ReportSection>& sections)
{
    QString body;
    for (const ReportSection& section : sections)
        body += sectionHtml(section);
    return themedResource("report.html").replace("<main></main>", "<main>" + body + "</main>");
}

} // namespace qs
