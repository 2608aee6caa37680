#include "models/alerts/checks.h"

#include "models/alerts/causes.h"
#include "models/libraries/libraries.h"

namespace qs {

namespace {

bool overlap(const Subject& a, const Subject& b)
{
    return a.queue && b.queue ? a.queue == b.queue : a.table.isEmpty() || b.table.isEmpty() || a.table == b.table;
}

bool touches(const std::vector<Subject>& subjects, const Subject& subject)
{
    return std::any_of(subjects.begin(), subjects.end(), [&](const Subject& each) { return overlap(each, subject); });
}

QString asSentence(const QString& clause)
{
    return clause.left(1).toUpper() + clause.mid(1) + (clause.endsWith('.') ? "" : ".");
}

/// Every age of a table whose times are in another zone is wrong by hours.
void dropMisdated(Outcome& outcome, const Sample& sample)
{
    std::erase_if(outcome.firing, [&](const Finding& finding) {
        const TableStats* table = sample.table(finding.subject.table);
        if (!table || !table->clockOffset.isKnown() || table->clockOffset.value() == 0s)
            return false;
        outcome.unknown.push_back(finding.subject);
        outcome.whyUnknown = "the table's times seem to be in another zone";
        return true;
    });
}

} // namespace

bool CheckResult::rulesOut(const Subject& subject) const
{
    return state != NotApplicable && !(state == Unknown && unseen.empty()) && !touches(unseen, subject) &&
           !touches(found, subject);
}

QString checkStateName(CheckResult::State state)
{
    static const QStringList names{"not-applicable", "passed", "unknown", "firing"};
    return names[state];
}

Outcome judgeWithinScope(const Rule& rule, const RuleInput& input)
{
    const Sample& sample = input.sample();
    if ((!sample.isConnected() || !sample.discovered) && rule.id != u"connection-lost")
        return {.allUnknown = true,
                .whyUnknown =
                    sample.isConnected() ? "the queue tables have not been found yet" : "there is no connection"};
    const bool readsJobs = rule.scope == RuleScope::Jobs || rule.scope == RuleScope::JobStatistics;
    if (!sample.hasStatistics() &&
        (rule.scope == RuleScope::JobStatistics || rule.scope == RuleScope::ServerStatistics))
        return {.whyNotApplicable = "this is checked on PostgreSQL only"};
    if (!sample.serverHealth && rule.scope == RuleScope::Server)
        return {.whyNotApplicable = "this is checked on PostgreSQL and MySQL only"};
    if (readsJobs && !sample.whyJobsAreOld.isEmpty())
        return {.allUnknown = true, .whyUnknown = sample.whyJobsAreOld};
    Outcome outcome = rule.judge(input);
    addLibraryFixes(rule, sample, outcome);
    if (readsJobs)
        dropMisdated(outcome, sample);
    return outcome;
}

CheckResult checkOf(const Rule& rule, const Outcome& outcome, bool isEnabled)
{
    CheckResult check{rule.id, CheckResult::Passed, rule.check.passed, rule.check.isImportant || outcome.isSuspect};
    if (!outcome.allUnknown)
        check.unseen = outcome.unknown;
    for (const Finding& finding : outcome.firing)
        check.found.push_back(finding.subject);

    if (!outcome.firing.empty()) {
        check.state = CheckResult::Firing;
        const auto others = std::ssize(outcome.firing) - 1;
        check.why = outcome.firing.front().summary + (others > 0 ? say(", and %1 more.", others) : ".");
    } else if (!isEnabled || !outcome.whyNotApplicable.isEmpty()) {
        check.state = CheckResult::NotApplicable;
        check.why = isEnabled ? asSentence(outcome.whyNotApplicable) : "It is switched off in the config file.";
    } else if (outcome.allUnknown || !outcome.unknown.empty()) {
        check.state = CheckResult::Unknown;
        const auto others = std::ssize(check.unseen) - 1;
        const QString why = outcome.whyUnknown.isEmpty() ? "a figure that it needs is not known yet, or is too old"
                                                         : outcome.whyUnknown;
        check.why = asSentence(check.unseen.empty() ? why
                                                    : say("for %1%2: %3", check.unseen.front().name,
                                                          others > 0 ? say(" and %1 more", others) : "", why));
    }
    return check;
}

QString describeSearch(const QString& rule, const Subject& subject, const std::vector<CheckResult>& checks)
{
    QStringList ruledOut;
    QStringList open;
    for (const PossibleCause& cause : possibleCausesOf(rule)) {
        const auto check = std::find_if(checks.begin(), checks.end(),
                                        [&](const CheckResult& each) { return each.rule == cause.rule; });
        if (check != checks.end() && check->state != CheckResult::NotApplicable)
            (check->rulesOut(subject) ? ruledOut : open) << cause.phrase;
    }
    QString text = "The cause was not found.";
    if (!ruledOut.isEmpty())
        text += say(" Ruled out: %1.", ruledOut.join(", "));
    return open.isEmpty() ? text : say("%1 Not ruled out: %2.", text, open.join(", "));
}

} // namespace qs
