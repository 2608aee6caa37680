#include "models/alerts/stories.h"

#include "models/alerts/causes.h"
#include "models/figures/format.h"

namespace qs {

constexpr auto alsoMeasured = "Also measured:";
constexpr auto causeNotFound = "The cause was not found.";

void addExplanation(const QString& rule, Finding& finding, const Sample& sample, Explainer& explainer)
{
    const auto id = finding.delays.empty() ? finding.subject.queue : finding.delays.front();
    const QueueStats* queue = id ? sample.queue(*id) : nullptr;
    if (!queue || !finding.matters() || !finding.explanation.findings.empty())
        return;
    if (isAboutFailures(rule))
        finding.explanation = explainer.ofFailures(*queue);
    else if (isAboutWaiting(rule) || queue->oldestReady.ifKnown() >= 5s)
        finding.explanation = explainer.ofBacklog(*queue);
    // A rule that knows its own cause has its own fix, and so stays an incident of its own.
    if (!isAboutWaiting(rule) && !isAboutFailures(rule))
        finding.explanation.lead = finding.explanation.culprit = QString();
    finding.explanation.findings.insert(finding.explanation.findings.begin(), {Observation::Hurt, finding.summary});
}

void tellMeasuredCause(const QString& rule, Finding& finding)
{
    const Explanation& measured = finding.explanation;
    const bool isKnownWithoutIt = measured.culprit.isEmpty() &&
                                  (rule == u"consumer-stalled" || rule == u"under-capacity") && !measured.namesChange;
    if (!measured.lead.isEmpty() && !isKnownWithoutIt && !finding.summary.contains(measured.lead))
        finding.summary += (finding.summary.contains(": ") ? "; " : ": ") + measured.lead;
    if (!measured.lead.isEmpty() && !measured.nextStep.isEmpty()) {
        finding.nextStep = isAboutWaiting(rule) ? measured.nextStep : measured.nextStep + ' ' + finding.nextStep;
        finding.lacksCause = false;
    }
    QStringList more;
    for (const Observation& each : measured.findings) {
        if (each.question > Observation::Moved && !finding.summary.contains(each.text) && more.size() < 3)
            more << each.text;
    }
    if (!more.isEmpty())
        finding.cause += say(" %1 %2.", alsoMeasured, more.join("; "));
    if (finding.lacksCause)
        finding.cause += say(" %1", causeNotFound);
    if (finding.lacksCause && !measured.unmeasured.isEmpty())
        finding.cause += say(" Not measured: %1.", measured.unmeasured.join("; "));
    finding.cause = finding.cause.trimmed();
}

QString ownSummary(const Finding& finding)
{
    const QString& lead = finding.explanation.lead;
    for (const char* joint : {": ", "; "}) {
        if (const qsizetype place = finding.summary.indexOf(joint + lead); !lead.isEmpty() && place > 0)
            return QString(finding.summary).remove(place, lead.size() + 2);
    }
    return finding.summary;
}

QString ownCause(const Finding& finding)
{
    const QString own = finding.cause.section(alsoMeasured, 0, 0).section(causeNotFound, 0, 0).trimmed();
    return finding.cause.contains(causeNotFound) ? (own + ' ' + causeNotFound).trimmed() : own;
}

} // namespace qs
