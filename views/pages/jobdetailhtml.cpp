#include "views/pages/jobdetailhtml.h"

#include "models/figures/format.h"
#include "views/theme.h"

#include <QFontDatabase>

namespace qs {

namespace {

/// Laying out more than this many characters of errors and stacks would hold up the window.
constexpr qsizetype attemptTextBudget = 30'000;
constexpr qsizetype mostAttemptsShown = 500;

QString escapedStart(const QString& text, qsizetype longest)
{
    if (text.size() <= longest)
        return text.toHtmlEscaped();
    return say("%1… <i>(Copy details has the other %2)</i>", text.first(longest).toHtmlEscaped(),
               formatCount(text.size() - longest, "character"));
}

QString momentText(const std::optional<Instant>& at, Instant now)
{
    if (!at)
        return {};
    const Seconds ago = now - *at;
    return say(ago < 0s ? "%1, in %2" : "%1, %2 ago", formatDate(*at), formatDuration(std::chrono::abs(ago)));
}

QString attemptHtml(const JobAttempt& attempt, qsizetype longest)
{
    const Theme& theme = Theme::current();
    QStringList about;
    if (attempt.at)
        about << formatDate(*attempt.at);
    if (!attempt.worker.isEmpty())
        about << escapedStart(attempt.worker, 200);
    QString html =
        say("<p style='margin:8px 0 0 0'><b>%1</b> <span style='color:%2'>%3</span></p>",
            attempt.number ? say("Attempt %1", *attempt.number) : "Last error", theme.muted.name(), about.join(" · "));
    if (!attempt.error.isEmpty()) {
        html += say("<p style='margin:0; white-space:pre-wrap; color:%1'>%2</p>", theme.critical.name(),
                    escapedStart(attempt.error, longest));
    }
    if (!attempt.stack.isEmpty()) {
        html += say(
            R"(<p style="margin:2px 0 0 0; white-space:pre-wrap; font-size:9pt; font-family:'%1'; color:%2">%3</p>)",
            QFontDatabase::systemFont(QFontDatabase::FixedFont).family(), theme.muted.name(),
            escapedStart(attempt.stack, longest));
    }
    return html;
}

QString attemptsHtml(const JobDetail& detail)
{
    if (detail.attempts.empty())
        return detail.job.error.isEmpty() ? QString() : attemptHtml({.error = detail.job.error}, attemptTextBudget / 2);
    const qsizetype count = std::ssize(detail.attempts);
    const qsizetype shown = std::min(count, mostAttemptsShown);
    QString html;
    for (qsizetype i = 0; i < shown; ++i) {
        // The latest is the one that gets read, so it has half of the room.
        html += attemptHtml(detail.attempts[count - 1 - i],
                            std::max<qsizetype>(80, attemptTextBudget / 4 / (i == 0 ? 1 : shown)));
    }
    if (shown < count)
        html += say("<p><i>Copy details has the %1 too.</i></p>", formatCount(count - shown, "earlier attempt"));
    return html;
}

} // namespace

QString jobDetailHtml(const JobDetail& detail, Instant now)
{
    const Theme& theme = Theme::current();
    const Job& job = detail.job;
    QString rows;
    const auto addRow = [&](const QString& label, const QString& text) {
        if (!text.isEmpty()) {
            rows += say("<tr><td style='color:%1; white-space:nowrap; padding-right:12px'>%2</td><td "
                        "style='white-space:pre-wrap'>%3</td></tr>",
                        theme.muted.name(), label.toHtmlEscaped(), escapedStart(text, 1000));
        }
    };
    QString state = jobStateName(job.state);
    if (!job.status.isEmpty() && job.status != state)
        state += say(" (%1)", job.status);
    if (job.attempts.value_or(0) > 0)
        state += ", " + formatCount(job.attempts.value_or(0), "attempt");
    addRow("Id", job.id);
    addRow("State", state);
    addRow("Queue", say("%1 (%2)", job.queue.name, job.queue.system));
    addRow("Kind", job.kind == job.queue.name ? QString() : job.kind);
    addRow("Created", momentText(job.createdAt, now));
    addRow("Due", momentText(detail.dueAt, now));
    addRow("Started", momentText(detail.startedAt, now));
    addRow("Finished", momentText(detail.finishedAt, now));
    addRow("Worker", detail.worker);
    for (const JobFact& fact : detail.facts) {
        if (!fact.isPrivate)
            addRow(fact.label.left(1).toUpper() + fact.label.mid(1), fact.value);
    }

    QString html;
    for (const QString& problem : detail.problems)
        html += say("<p style='color:%1'>%2</p>", theme.warning.name(), problem.toHtmlEscaped());
    // In a short pane, the attempts are out of sight.
    if (!job.error.isEmpty()) {
        html += say("<p style='margin:0 0 4px 0; font-weight:600; color:%1'>%2</p>", theme.critical.name(),
                    job.error.section('\n', 0, 0).left(200).toHtmlEscaped());
    }
    return html + say("<table cellspacing=1>%1</table>", rows) + attemptsHtml(detail);
}

} // namespace qs
