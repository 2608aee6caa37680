#include "views/alerthtml.h"

#include "views/theme.h"

#include <QScrollBar>

namespace qs {

static QString alertHtml(const Alert& alert, const std::vector<Marker>& marks)
{
    const Finding& finding = alert.finding;
    QString rows;
    const auto addRow = [&](const QString& label, const QString& text) {
        if (!text.isEmpty()) {
            rows += say("<tr><td style='color:%1; white-space:nowrap; padding-right:14px'>%2</td><td "
                        "style='white-space:pre-wrap'>%3</td></tr>",
                        Theme::current().muted.name(), label.toHtmlEscaped(), text.toHtmlEscaped());
        }
    };
    QStringList causes;
    for (const AlertKey& cause : alert.causes)
        causes << say("%1 (%2)", cause.rule, cause.subject.name);
    addRow("When", alert.closedAt ? say("%1 to %2", formatDate(alert.since), formatClock(*alert.closedAt))
                                  : "since " + formatDate(alert.since));
    if (alert.firstSummary != finding.summary)
        addRow("At first", asSentence(alert.firstSummary, finding.subject));
    if (alert.worst.summary != finding.summary)
        addRow("At its worst", asSentence(alert.worst.summary, finding.subject));
    addRow("Impact", alert.impact.describe());
    addRow("Why", finding.cause);
    addRow("Just before", alert.coincidence());
    addRow("Caused by", causes.join(", or "));
    addRow("Next step", finding.nextStep);
    for (const Marker& note : marks) {
        if (!note.alert.isEmpty() && note.alert == alert.id())
            addRow("Note at " + formatClock(note.at), note.label);
    }
    const auto addHeading = [&](const char* text) {
        rows += say("<tr><td colspan=2 style='padding-top:8px'><b>%1</b></td></tr>", text);
    };
    const Explanation& measured = finding.explanation;
    if (measured.findings.size() > 1 || !measured.ruledOut.empty() || !measured.unmeasured.isEmpty())
        addHeading("Measured");
    for (const Observation& each : measured.findings) {
        static const QStringList labels{"", "What moved", "Where time goes", "Which jobs", "What changed"};
        const QString part = each.question == Observation::Moved && each.share
                                 ? say(" (%1 of the growth)", formatShare(*each.share))
                                 : QString();
        if (each.question != Observation::Hurt)
            addRow(labels[each.question],
                   each.text + part + (each.deskValue.isEmpty() ? "" : ". The value is " + each.deskValue));
    }
    for (const Observation& each : measured.ruledOut)
        addRow("Ruled out", each.text);
    addRow("Not measured", measured.unmeasured.join("; "));
    addHeading("Evidence");
    for (const Fact& fact : finding.evidence)
        addRow(fact.label(), fact.text);
    return say("<p><b>%1</b></p><table cellspacing=3>%2</table>",
               asSentence(finding.summary, finding.subject).toHtmlEscaped(), rows);
}

AlertPane::AlertPane(const QString& name)
{
    setObjectName(name);
    setAccessibleName(name);
    setReadOnly(true);
    setTabChangesFocus(true);
    setPlaceholderText("An alert's cause, next step and evidence appear here");
    document()->setDocumentMargin(10);
}

void AlertPane::display(const Alert* alert, const std::vector<Marker>& marks)
{
    const QString html = alert ? alertHtml(*alert, marks) : QString();
    if (html == m_shownHtml || (textCursor().hasSelection() && hasFocus()))
        return;
    const int scrolled = verticalScrollBar()->value();
    setHtml(m_shownHtml = html);
    verticalScrollBar()->setValue(scrolled);
}

} // namespace qs
