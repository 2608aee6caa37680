#include "tests/scorecard/replay.h"

#include "models/alerts/registry.h"

namespace qs::test {

QString wordsOf(const Finding& finding)
{
    QStringList evidence;
    for (const Fact& fact : finding.evidence)
        evidence << fact.text;
    return QStringList{finding.summary, finding.cause, finding.nextStep, evidence.join("; ")}.join(" | ");
}

QString Diagnosis::alertText() const
{
    QString text;
    for (const Alert& alert : alerts) {
        text += say("  %1 (%2%3%4): %5\n", alert.rule, severityName(alert.peak), alert.isOpen() ? "" : ", closed",
                    alert.causes.empty() ? QString() : ", from " + alert.causes.front().rule, wordsOf(alert.finding));
    }
    return text;
}

Diagnosis replay(const Recording& recording)
{
    // The longest silence that SourceMonitor allows.
    History history(recording.interval * 2 + 4s);
    history.describe(recording.sql);
    AlertBook book(defaultRuleBook(), {.interval = recording.interval});
    for (const Sample& sample : recording.samples) {
        history.add(sample);
        book.update(history);
    }
    return {verdictOf(history.latest(), book), book.alerts()};
}

} // namespace qs::test
