#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"
#include "models/rules/vacuumstate.h"

namespace qs {

namespace {

/// The words that tell transaction ids from multixact ids.
struct IdKind {
    const char* name;
    const char* whenSpent;
    const char* ageKey;
    const char* evidence;
};

Outcome judgeFreezeAge(const RuleInput& input, const Reading<FreezeAge>& oldest, const IdKind& kind)
{
    const Sample& sample = input.sample();
    if (const QString why = whyNotCurrent(oldest, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    const Gauge& gauge = oldest->gauge;
    const Subject subject{oldest->isDatabase ? "database " + gauge.name : gauge.name};
    const qint64 age = gauge.used.value();
    const auto level = input.level(subject, static_cast<double>(age));
    if (!level)
        return {};

    Finding finding{
        .subject = subject,
        .severity = *level,
        .summary =
            say("%1 is %2% of the way to %3 wraparound", subject.name, qRound(gauge.percent().value_or(0)), kind.name),
        .cause = say("Vacuum has not frozen its old rows. At 100% %1. %2", kind.whenSpent, describeRunOut(gauge)),
        .nextStep = oldest->isDatabase ? say("Connect to the database %1 and run VACUUM (FREEZE);", gauge.name)
                                       : say("Run VACUUM (FREEZE) %1;", gauge.name),
        .evidence = {{"table", subject.name}, {kind.ageKey, age}},
        .sql = evidenceSql(kind.evidence, input, subject)};
    // Only a holder that is itself that old can keep a vacuum from bringing the age down.
    const auto holders = lastingHolders(sample, 0s);
    if (gauge.kind == GaugeKind::TransactionIds && !holders.empty() && holders.front().xidAge >= age / 2) {
        finding.nextStep.prepend(
            say("First release %1, which keeps vacuum from freezing the rows. ", describeHolder(holders.front())));
        finding.evidence.emplace_back("holder", describeHolder(holders.front()));
    } else {
        finding.nextStep += " If that waits for a lock, end the session that holds the lock.";
    }
    addGaugeFacts(gauge, finding);
    return {{finding}};
}

Outcome judgeWraparound(const RuleInput& input)
{
    return judgeFreezeAge(input, input.sample().health().freezeAge,
                          {"transaction id", "the server refuses all writes", "xid_age", "freeze_age"});
}

Outcome judgeMultixacts(const RuleInput& input)
{
    return judgeFreezeAge(input, input.sample().health().multixactAge,
                          {"multixact id",
                           "the server refuses to let two transactions lock one row, as foreign key checks do",
                           "multixact_age", "multixact_age"});
}

} // namespace

Rule wraparoundRule()
{
    return {.id = "wraparound",
            .defaults = {LimitUnit::Number, {.warning = 1.2e9, .critical = 1.8e9}},
            .measure = "transactions",
            .judge = judgeWraparound,
            .scope = RuleScope::ServerStatistics,
            .check = {"No table is close to transaction id wraparound."}};
}

Rule multixactWraparoundRule()
{
    return {.id = "multixact-wraparound",
            .defaults = {LimitUnit::Number, {.warning = 1.2e9, .critical = 1.8e9}},
            .measure = "multixacts",
            .judge = judgeMultixacts,
            .scope = RuleScope::ServerStatistics,
            .check = {"No table is close to multixact id wraparound."}};
}

} // namespace qs
