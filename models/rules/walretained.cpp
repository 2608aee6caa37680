#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

std::optional<Severity> slotSeverity(const RuleInput& input, const Subject& subject, const SlotWal& slot)
{
    if (slot.isLost)
        return Severity::Info;
    // A slot that is in use is always somewhat behind.
    const double kept = megabytes(slot.gauge.used.value()) / (slot.isActive ? 4 : 1);
    if (const auto level = input.level(subject, kept))
        return level;
    if (slot.gauge.percent() >= 80)
        return Severity::Warning;
    return !slot.isActive && kept >= input.limits(subject).warning / 16 ? std::optional(Severity::Info) : std::nullopt;
}

Finding slotFinding(const SlotWal& slot)
{
    const Gauge& gauge = slot.gauge;
    const QString reader = slot.isLogical ? "subscriber" : "replica";
    const QString drop = say("SELECT pg_drop_replication_slot(%1);", quoteLiteral(gauge.name));
    if (slot.isLost) {
        return {.summary = say("replication slot %1 has lost the WAL that it needs", gauge.name),
                .cause = "The server has removed that WAL, so the slot cannot be used again.",
                .nextStep = say("Run %1 Then set its %2 up again, if you still need it.", drop, reader)};
    }
    const QString end =
        gauge.limit ? say("At %1 the server gives the slot up (max_slot_wal_keep_size).", formatBytes(*gauge.limit))
                    : "Nothing limits that, so it can fill the disk and stop the server.";
    return {.summary = say("replication slot %1 keeps %2 of WAL%3", gauge.name, formatBytes(gauge.used.value()),
                           slot.isActive ? "" : ", and nothing reads it"),
            .cause =
                say("Its %1 %2, and the server keeps all WAL until the slot has confirmed it. %3 %4", reader,
                    slot.isActive ? "is connected but far behind" : "is not connected", end, describeRunOut(gauge)),
            .nextStep = slot.isActive
                            ? say("Look in the log of its %1 for why it does not confirm what it gets, and make sure "
                                  "that the server's disk has room.",
                                  reader)
                            : say("Start its %1 again. If that is gone for good, run %2", reader, drop)};
}

Outcome judgeRetainedWal(const RuleInput& input)
{
    const auto& slotWal = input.sample().health().slotWal;
    if (const QString why = whyNotCurrent(slotWal, input.sample().at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    if (slotWal->empty())
        return {.whyNotApplicable = "the server has no replication slot"};
    Outcome outcome;
    for (const SlotWal& slot : slotWal.value()) {
        const Subject subject{"slot " + slot.gauge.name};
        const auto severity = slotSeverity(input, subject, slot);
        if (!severity)
            continue;
        Finding& finding = outcome.firing.emplace_back(slotFinding(slot));
        finding.subject = subject;
        finding.severity = *severity;
        finding.evidence = {{"slot", slot.gauge.name},
                            {"state", QString(slot.isLost     ? "lost"
                                              : slot.isActive ? "active"
                                                              : "inactive")}};
        finding.sql = evidenceSql("slots", input, {});
        addGaugeFacts(slot.gauge, finding);
    }
    return outcome;
}

} // namespace

Rule walRetainedRule()
{
    return {.id = "wal-retained",
            .defaults = {LimitUnit::Number, {.warning = 1024, .critical = 32768, .hold = 4s}},
            .measure = "MB of WAL",
            .judge = judgeRetainedWal,
            .scope = RuleScope::ServerStatistics,
            .check = {"No replication slot keeps much WAL."}};
}

} // namespace qs
