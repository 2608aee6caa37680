#include "views/report/reporthtml.h"

#include "models/files/files.h"
#include "views/report/plotsvg.h"

namespace qs {

namespace {

/// Escaped, with what stands between backticks as code.
QString proseHtml(const QString& text)
{
    const QStringList parts = text.toHtmlEscaped().replace('\n', "<br>").split('`');
    if (parts.size() % 2 == 0)
        return parts.join('`');
    QString html;
    for (qsizetype i = 0; i < parts.size(); ++i)
        html += i % 2 == 0 ? parts[i] : "<code>" + parts[i] + "</code>";
    return html;
}

QString paragraphHtml(const QString& text, const char* kind = "text")
{
    return text.isEmpty() ? text : say("<p class='%1'>%2</p>", kind, proseHtml(text));
}

QString cardHtml(const char* kind, const QString& heading, const QString& body)
{
    return body.isEmpty() ? body : say("<section class='card %1'><h2>%2</h2>%3</section>", kind, heading, body);
}

QString stateHtml(const IncidentStory& story)
{
    static const QStringList tones{"healthy", "accent", "muted", "warning", "critical"};
    return say("<b class='state %1'>%2</b>", tones[static_cast<int>(story.badge)], story.state);
}

QString chainHtml(const IncidentChain& chain)
{
    QString links;
    for (const ChainLink& link : chain.links)
        links += say("<li><small>%1</small>%2%3</li>", link.role.toHtmlEscaped(), paragraphHtml(link.text),
                     barsHtml(link.bars));
    return paragraphHtml(chain.cause) + (links.isEmpty() ? links : "<ol class='chain'>" + links + "</ol>") +
           paragraphHtml(chain.asides.join('\n'), "aside");
}

QString eventsHtml(const std::vector<IncidentEvent>& events)
{
    QString html;
    for (const IncidentEvent& event : events)
        html += say("<li><time datetime='%1'>%2</time><div><b>%3</b>%4%5</div></li>", formatIso(event.at),
                    formatClock(event.at), event.what.toHtmlEscaped(),
                    event.letter.isEmpty() ? QString() : " <b class='letter'>" + event.letter + "</b>",
                    paragraphHtml(event.detail));
    return html.isEmpty() ? html : "<ol class='timeline'>" + html + "</ol>";
}

QString sqlHtml(const char* summary, const QString& sql)
{
    return sql.isEmpty() ? sql
                         : say("<details><summary>%1</summary><pre>%2</pre></details>", summary, sql.toHtmlEscaped());
}

QString actionsHtml(const std::vector<JournalEntry>& actions)
{
    QString html;
    for (const JournalEntry& action : actions) {
        html += say("<h3>%1%2, at %3</h3>", action.undo ? "Undo: " : "", action.summary.toHtmlEscaped(),
                    formatClock(action.at)) +
                paragraphHtml(action.result.message);
        QString rows;
        QString plans;
        for (const Measurement& each : action.result.proof) {
            if (each.before.contains('\n'))
                plans += say("%1, before:\n%2\n\nAfter:\n%3\n\n", each.what, each.before, each.after);
            else
                rows += say("<tr><td>%1</td><td>%2</td><td><b>%3</b> %4</td></tr>", each.what.toHtmlEscaped(),
                            each.before.toHtmlEscaped(), each.after.toHtmlEscaped(), each.remark.toHtmlEscaped());
        }
        if (!rows.isEmpty())
            html += "<table><tr><th>Proof</th><th>Before</th><th>After</th></tr>" + rows + "</table>";
        for (const QString& left : action.result.leftToYou)
            html += paragraphHtml("Left to you: " + left);
        QString sql;
        for (const Step& step : action.steps)
            sql += step.sql + ";\n";
        html += sqlHtml("Its plans", plans.trimmed()) + sqlHtml("Its SQL", sql);
    }
    return html;
}

QString evidenceHtml(const IncidentStory& story)
{
    QString html;
    for (const Alert& alert : story.alerts) {
        QString facts;
        for (const Fact& fact : alert.finding.evidence)
            facts += say("<dt>%1</dt><dd>%2</dd>", fact.label().toHtmlEscaped(), fact.text.toHtmlEscaped());
        html += say("<details%1><summary>%2</summary>%3<dl>%4</dl>%5</details>", html.isEmpty() ? " open" : "",
                    alertRoleIn(story, alert).toHtmlEscaped(),
                    paragraphHtml((alert.isOpen() ? "" : "At its worst: ") + alert.finding.summary), facts,
                    sqlHtml("SQL that shows it", alert.finding.sql));
    }
    return story.moreAlerts == 0 ? html : html + paragraphHtml(say("And %1 more.", story.moreAlerts), "aside");
}

QString chartsHtml(const IncidentPlots& charts, const std::vector<IncidentEvent>& events)
{
    if (charts.plots.empty())
        return {};
    QString key;
    for (const IncidentEvent& event : events) {
        if (!event.letter.isEmpty() && event.at >= charts.range.from)
            key += say("<li><b class='letter'>%1</b> %2</li>", event.letter, event.detail.toHtmlEscaped());
    }
    return (key.isEmpty() ? key : "<ul class='key'>" + key + "</ul>") + plotsHtml(charts) +
           paragraphHtml(charts.caption(), "aside");
}

QString sectionHtml(const ReportSection& section, size_t number)
{
    const IncidentSummary& summary = section.summary;
    const auto anchor = [&](size_t incident) { return say("incident-%1-%2", number, incident + 1); };
    QString contents;
    QString pages;
    for (size_t i = 0; i < summary.incidents.size(); ++i) {
        const IncidentStory& story = summary.incidents[i];
        contents += say("<li>%1 <a href='#%2'>%3</a> <small>%4</small></li>", stateHtml(story), anchor(i),
                        proseHtml(story.headline), story.when);
        pages += incidentHtml(story, section.charts[i], anchor(i));
    }
    if (summary.moreIncidents > 0)
        contents += say("<li>And %1 more, which hurt fewer jobs.</li>", summary.moreIncidents);

    QString html = say("<p class='span'>Report on <b>%1</b>, %2 to %3</p>", summary.source.toHtmlEscaped(),
                       formatDate(summary.range.from), formatDate(summary.range.to, true));
    if (!summary.quietText.isEmpty())
        html += "<h1>" + proseHtml(summary.quietText) + "</h1>";
    for (size_t i = 0; i < summary.queues.size(); ++i) {
        const QueueId& queue = summary.queues[i];
        html += cardHtml("queue", say("%1 (%2 in %3)", queue.name, queue.system, queue.table).toHtmlEscaped(),
                         chartsHtml(section.charts[summary.incidents.size() + i], {}));
    }
    if (summary.incidents.size() > 1)
        html += cardHtml("contents", "In this report", "<ul>" + contents + "</ul>");
    return html + pages +
           cardHtml("rest",
                    summary.incidents.empty() ? "Markers and actions" : "Also in this time, outside these incidents",
                    eventsHtml(summary.otherEvents) + actionsHtml(summary.otherActions));
}

} // namespace

QString incidentHtml(const IncidentStory& story, const IncidentPlots& charts, const QString& anchor)
{
    QString figures;
    for (const auto& [value, label] : story.figures)
        figures += say("<li><b>%1</b> %2</li>", value.toHtmlEscaped(), label.toHtmlEscaped());
    const QString head = say("<header><p>%1 <span>%2 · %3</span></p><h1>%4</h1>%5</header>", stateHtml(story),
                             story.source.toHtmlEscaped(), story.when, proseHtml(story.headline),
                             paragraphHtml(story.staleness, "stale"));
    const QString fix =
        paragraphHtml(story.nextStep) +
        (story.fixes.isEmpty() ? QString()
                               : paragraphHtml("Queuescope can plan: `" + story.fixes.join("`, `") + '`', "aside"));
    const QString events =
        cardHtml("events", "Timeline", eventsHtml(story.timeline)) +
        cardHtml("done", "What was done", actionsHtml(story.actions) + paragraphHtml(story.outcome)) +
        cardHtml("evidence", "Evidence", paragraphHtml(story.impact) + evidenceHtml(story));
    return say("<article class='incident%1' id='%2'>%3%4%5<div class='columns'>%6%7<div>%8</div></div></article>",
               story.staleness.isEmpty() ? "" : " old", anchor, head,
               figures.isEmpty() ? figures : "<ul class='figures'>" + figures + "</ul>",
               cardHtml("fix", story.isOpen ? "What to do" : "The advice was", fix),
               cardHtml("why", "Why", chainHtml(story.chain)),
               cardHtml("charts", "Over time", chartsHtml(charts, story.timeline)), events);
}

QString reportHtml(const std::vector<ReportSection>& sections)
{
    QString html;
    for (size_t i = 0; i < sections.size(); ++i)
        html += sectionHtml(sections[i], i + 1);
    return html;
}

QString standaloneHtml(const QString& title, const QString& mainHtml, const QString& css)
{
    return fileText(":/resources/report.html").arg(title.toHtmlEscaped(), css, mainHtml, formatDate(clockNow(), true));
}

} // namespace qs
