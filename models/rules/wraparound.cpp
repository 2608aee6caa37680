#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeWraparound(const RuleInput& input)
{
    if (!input.sample().health().freezeAge.isKnown())
        return {.allUnknown = true};
    const FreezeAge& oldest = input.sample().health().freezeAge.value();
    const Subject subject{oldest.isDatabase ? "database " + oldest.name : oldest.name};
    const auto age = static_cast<double>(oldest.age);
    const auto level = input.level(subject, age);
    if (!level)
        return {};
    return {{{.subject = subject,
              .severity = *level,
              .summary = say("%1 is %2% of the way to transaction id wraparound", subject.name,
                             qRound(age / 0x7fffffff * 100)),
              .cause = "Vacuum has not frozen its old rows. At 100% the server refuses all writes.",
              .nextStep = say("Release whatever holds the horizon or a lock on it, then run VACUUM (FREEZE) on %1.",
                              subject.name),
              .evidence = {{"table", subject.name}, {"xid_age", oldest.age}},
              .sql = evidenceSql("freeze_age", input, subject)}}};
}

Rule wraparoundRule()
{
    return {.id = "wraparound",
            .defaults = {LimitUnit::Number, {.warning = 1.2e9, .critical = 1.8e9}},
            .measure = "transactions",
            .judge = judgeWraparound};
}

} // namespace qs
