#include "models/rules/backlog.h"

namespace qs {

static void explainReplay(const Replay& replay, Finding& finding)
{
    const QString lag = formatReading(replay.lag);
    if (replay.isCutOff) {
        finding.summary = "this standby is cut off from its primary, so its figures are old";
        finding.cause = "It is not receiving WAL.";
        if (replay.sinceLastCommit)
            finding.cause +=
                say(" The last transaction that it has is %1 old.", formatDuration(*replay.sinceLastCommit));
        finding.nextStep = "Watch the primary to see the queues as they are. The standby's log says why it cannot "
                           "connect; check the network, primary_conninfo and its replication slot.";
    } else if (replay.isPaused) {
        finding.summary = replay.pendingBytes > 0
                              ? say("replay is paused on this standby, so its figures are %1 old", lag)
                              : "replay is paused on this standby";
        finding.cause = "It receives WAL, but has been told not to apply it.";
        finding.nextStep = "If the pause is not wanted, run SELECT pg_wal_replay_resume(); on the standby. Until then, "
                           "watch the primary.";
    } else {
        finding.summary = say("this standby is %1 behind its primary, so its figures are old", lag);
        if (replay.delay > 0s) {
            finding.cause =
                say("It is set to stay %1 behind, by recovery_min_apply_delay.", formatDuration(replay.delay));
            finding.nextStep = "Watch the primary, or a standby that has no delay.";
        } else {
            finding.cause = say("It has %1 of WAL to replay. It is connected, not paused and not delayed on purpose.",
                                formatBytes(replay.pendingBytes));
            finding.nextStep = "Watch the primary to see the queues as they are. On the standby, look for a long query "
                               "that replay waits for, and at the load of its disk and network.";
        }
    }
}

static Outcome judgeStandby(const RuleInput& input)
{
    const auto& reading = input.sample().health().replay;
    if (reading.quality() == Quality::NotApplicable)
        return {.whyNotApplicable = reading.reason()};
    if (!reading.isKnown())
        return {.allUnknown = true, .whyUnknown = reading.reason()};
    const Replay& replay = reading.value();
    const Subject subject{"standby"};
    auto level = input.level(subject, replay.lag).severity;
    if (!level && (replay.isCutOff || replay.isPaused))
        level = replay.isCutOff || replay.pendingBytes > 0 ? Severity::Warning : Severity::Info;
    if (!level && !replay.lag.isKnown())
        return {.allUnknown = true, .whyUnknown = replay.lag.reason()};
    if (!level)
        return {};

    Finding finding{.subject = subject,
                    .severity = *level,
                    .evidence = {{"state", QString(replay.isCutOff   ? "cut off"
                                                   : replay.isPaused ? "paused"
                                                                     : "behind")},
                                 {"lag", replay.lag},
                                 {"bytes_to_replay", replay.pendingBytes}},
                    .sql = evidenceSql("standby", input, {})};
    explainReplay(replay, finding);
    return {{finding}};
}

Rule standbyBehindRule()
{
    return {.id = "standby-behind",
            .defaults = {LimitUnit::Duration, {.warning = 10, .critical = 1800, .hold = 2s}},
            .measure = "behind the primary",
            .judge = judgeStandby,
            .scope = RuleScope::ServerStatistics,
            .check = {"This standby keeps up with its primary.", true}};
}

} // namespace qs
