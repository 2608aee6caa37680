#include "views/dialogs/planhtml.h"

#include "models/plans/planformat.h"
#include "views/theme.h"

namespace qs {

namespace {

QString colored(const QString& text, const QColor& color)
{
    return say("<span style='color:%1'>%2</span>", color.name(), text.toHtmlEscaped());
}

QString labelledRow(const QString& labelHtml, const QString& bodyHtml)
{
    return say("<tr><td style='white-space:nowrap; padding-right:12px'>%1</td><td>%2</td></tr>", labelHtml, bodyHtml);
}

QString code(const QString& text)
{
    return say("<div style='font-family:monospace; font-size:9pt; white-space:pre-wrap'>%1</div>",
               colored(text, Theme::current().muted));
}

QString measurementsHtml(const QString& heading, const std::vector<Measurement>& all)
{
    if (all.empty())
        return {};
    QString html = "<table width='100%' cellspacing=0 cellpadding=5><tr><th align=left width='30%'>" + heading +
                   "</th><th align=left width='35%'>Before</th><th align=left width='35%'>After</th></tr>";
    bool shaded = false;
    for (const Measurement& each : all) {
        const bool isPlan = each.before.contains('\n');
        const QString remark = each.remark.isEmpty() ? "" : "<br>" + colored(each.remark, Theme::current().warning);
        shaded = !shaded;
        html += say("<tr bgcolor='%1'><td>%2</td><td>%3</td><td>%4</td></tr>",
                    (shaded ? Theme::current().window : Theme::current().surface).name(), each.what.toHtmlEscaped(),
                    isPlan ? code(each.before) : each.before.toHtmlEscaped(),
                    isPlan ? code(each.after) : "<b>" + each.after.toHtmlEscaped() + "</b>" + remark);
    }
    return html + "</table>";
}

} // namespace

QString planHtml(const Plan& plan)
{
    const Theme& theme = Theme::current();
    QString html = "<h4>Preflight</h4><table cellspacing=3>";
    for (const Check& check : plan.checks) {
        html += labelledRow(check.result == Check::Passed ? colored("ok", theme.healthy)
                            : check.result == Check::Note ? colored("note", theme.warning)
                                                          : colored("refused", theme.critical),
                            check.text.toHtmlEscaped());
    }
    if (plan.pendingSteps().empty())
        return html + "</table>";
    html += "</table><h4>Impact</h4><table cellspacing=3>";
    for (const auto& [label, text] :
         {std::pair{"Locks", plan.locks}, {"Cost", describeCost(plan)}, {"Undo", describeReversal(plan)}})
        html += labelledRow(colored(label, theme.muted), text.toHtmlEscaped());
    html += "</table>" + measurementsHtml("Preview", plan.preview) + "<h4>Steps</h4><table cellspacing=3>";
    for (const Step& step : plan.steps) {
        html += labelledRow(step.done ? colored("done", theme.healthy) : colored("to do", theme.muted),
                            step.title.toHtmlEscaped() + (step.done ? "" : code(step.sql + ';')));
    }
    return html + "</table>";
}

QString resultHtml(const Result& result)
{
    QString html = say("<p><b>%1</b></p>", result.message.toHtmlEscaped()) + measurementsHtml("Proof", result.proof);
    if (!result.leftToYou.isEmpty())
        html += "<h4>Left to you</h4><ul><li>" +
                result.leftToYou.join('\n').toHtmlEscaped().replace('\n', "</li><li>") + "</li></ul>";
    return html;
}

} // namespace qs
