#include "models/presenters/incidentchain.h"

#include "models/alerts/stories.h"
#include "models/alerts/verdict.h"
#include "models/figures/format.h"
#include "models/presenters/incidentplots.h"

namespace qs {

namespace {

std::vector<FindingBar> barsOf(const Observation& finding, bool isOver)
{
    if (finding.question == Observation::Time && finding.share)
        return {{"share", formatShare(*finding.share), std::clamp(*finding.share, 0.0, 1.0)}};
    if (!finding.now || finding.unit == Observation::NoUnit || (!finding.before && finding.unit != Observation::Share))
        return {};
    const double most =
        finding.unit == Observation::Share ? 1 : std::max({finding.before.value_or(0), *finding.now, 1e-9});
    const auto bar = [&](const char* label, double value, bool isUsual) {
        return FindingBar{label, formatMeasured(value, finding.unit), std::clamp(value / most, 0.0, 1.0), isUsual};
    };
    if (!finding.before)
        return {bar("share", *finding.now, false)};
    return {bar("before", *finding.before, true), bar(isOver ? "then" : "now", *finding.now, false)};
}

/// The first alert that has measurements. Of an open one, the present ones, unless those no longer show a cause.
const Finding& measuredFindingOf(const AlertGroup& incident)
{
    const auto hasFindings = [](const Finding& finding) { return finding.explanation.findings.size() > 1; };
    for (const Alert* alert : incident.alerts) {
        if (alert->finding.explanation.lead.isEmpty() && !alert->worst.explanation.lead.isEmpty())
            return alert->worst;
        if (hasFindings(alert->finding))
            return alert->finding;
    }
    return incident.root().finding;
}

} // namespace

IncidentChain::IncidentChain(const AlertGroup& incident)
{
    static const QStringList roles{"", "What moved", "Where the time goes", "Which jobs", "What changed"};
    constexpr size_t mostSymptoms = 4;

    const Alert& root = incident.root();
    const Finding& measured = measuredFindingOf(incident);
    const bool isPresent = std::ranges::any_of(
        incident.alerts, [&](const Alert* alert) { return alert->isOpen() && &alert->finding == &measured; });
    cause = ownCause(&measured == &root.worst ? root.worst : root.finding);
    if (&incident.speaker() != &root)
        links.push_back({say("The cause, which ended at %1", formatClock(root.closedAt.value_or(Instant()))),
                         asSentence(ownSummary(root.finding), root.finding.subject)});
    for (const Observation& each : measured.explanation.findings) {
        if (each.question == Observation::Hurt)
            continue;
        const bool hasPart = each.question == Observation::Moved && each.share;
        links.push_back({roles[each.question] + (hasPart ? say(" · %1 of the growth", formatShare(*each.share)) : ""),
                         each.text, barsOf(each, !isPresent), each.deskValue});
    }
    if (root.beganAfter && root.beganAfter->at <= incident.began)
        links.push_back({"Just before", root.coincidence()});

    QStringList symptoms;
    // One line for each queue or table. The evidence has every alert.
    QSet<Subject> told;
    for (const Alert* alert : incident.alerts) {
        const Subject& subject = alert->finding.subject;
        if (alert == &root || alert == &incident.speaker() || (!alert->isOpen() && !incident.endedAt) ||
            told.contains(subject))
            continue;
        told << subject;
        symptoms << asSentence(ownSummary(alert->finding), subject);
    }
    if (const qsizetype more = symptoms.size() - static_cast<qsizetype>(mostSymptoms); more > 0)
        symptoms = symptoms.first(mostSymptoms) << say("and %1 more", more);
    if (!symptoms.isEmpty())
        links.push_back({"What follows from it", symptoms.join('\n')});

    QStringList ruledOut;
    for (const Observation& each : measured.explanation.ruledOut)
        ruledOut << each.text;
    for (const auto& [label, clauses] :
         {std::pair{"Ruled out", ruledOut}, {"Not measured", measured.explanation.unmeasured}}) {
        if (!clauses.isEmpty())
            asides << say("%1: %2.", label, clauses.join("; "));
    }
}

} // namespace qs
