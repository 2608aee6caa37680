#include "models/alerts/checks.h"

#include "models/libraries/libraries.h"

namespace qs {

namespace {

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
    const std::vector<Subject> unseen = outcome.allUnknown ? std::vector<Subject>() : outcome.unknown;
    if (!outcome.firing.empty()) {
        check.state = CheckResult::Firing;
        const auto others = std::ssize(outcome.firing) - 1;
        check.why = outcome.firing.front().summary + (others > 0 ? say(", and %1 more.", others) : ".");
    } else if (!isEnabled || !outcome.whyNotApplicable.isEmpty()) {
        check.state = CheckResult::NotApplicable;
        check.why = isEnabled ? asSentence(outcome.whyNotApplicable) : "It is switched off in the config file.";
    } else if (outcome.allUnknown || !outcome.unknown.empty()) {
        check.state = CheckResult::Unknown;
        const auto others = std::ssize(unseen) - 1;
        const QString why = outcome.whyUnknown.isEmpty() ? "a figure that it needs is not known yet, or is too old"
                                                         : outcome.whyUnknown;
        check.why = asSentence(unseen.empty() ? why
                                              : say("for %1%2: %3", unseen.front().name,
                                                    others > 0 ? say(" and %1 more", others) : "", why));
    }
    return check;
}

} // namespace qs
