#include "views/incident/storyhtml.h"

#include "views/dialogs/planhtml.h"
#include "views/theme.h"

namespace qs {

static QString mutedRow(const QString& label, const QString& bodyHtml, const char* labelWidth, int padding)
{
    return say("<tr><td %1 style='color:%2; padding:0 12px %3px 0'>%4</td><td style='white-space:pre-wrap; "
               "padding-bottom:%3px'>%5</td></tr>",
               labelWidth, Theme::current().muted.name(), padding, label.toHtmlEscaped(), bodyHtml);
}

QString timelineRichText(const IncidentStory& story)
{
    const Theme& theme = Theme::current();
    QString rows;
    for (const IncidentEvent& event : story.timeline) {
        const QString letter = event.letter.isEmpty()
                                   ? QString()
                                   : say(" <span style='background:%1; color:%2'>&nbsp;%3&nbsp;</span>",
                                         theme.violet.name(), theme.surface.name(), event.letter);
        rows += mutedRow(formatClock(event.at).replace(' ', QChar::Nbsp),
                         say("<span style='font-weight:600'>%1</span>%2%3", event.what.toHtmlEscaped(), letter,
                             event.detail.isEmpty() ? QString() : "<br>" + event.detail.toHtmlEscaped()),
                         "", 7);
    }
    return "<table cellspacing=0>" + rows + "</table>";
}

QString actionsRichText(const IncidentStory& story)
{
    QString html;
    for (const JournalEntry& action : story.actions)
        html += say("<p>%1%2, at %3</p>", action.undo ? "Undo: " : "", action.summary.toHtmlEscaped(),
                    formatClock(action.at)) +
                resultHtml(action.result);
    return story.outcome.isEmpty() ? html : html + "<p>" + story.outcome.toHtmlEscaped() + "</p>";
}

QString evidenceRichText(const IncidentStory& story)
{
    QString html = story.impact.isEmpty() ? QString() : "<p>" + story.impact.toHtmlEscaped() + "</p>";
    for (const Alert& alert : story.alerts) {
        QString rows;
        for (const Fact& fact : alert.finding.evidence)
            rows += mutedRow(fact.label(), fact.text.toHtmlEscaped(), "width='36%'", 2);
        html +=
            say("<p style='margin-bottom:4px'><span style='font-weight:600'>%1</span><br>%2%3</p><table width='100%' "
                "cellspacing=0>%4</table>",
                alertRoleIn(story, alert).toHtmlEscaped(),
                alert.isOpen() ? "" : "At its worst: ", alert.finding.summary.toHtmlEscaped(), rows);
    }
    return story.moreAlerts == 0 ? html : html + say("<p>And %1 more.</p>", story.moreAlerts);
}

} // namespace qs
