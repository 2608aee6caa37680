#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"

namespace qs {

static Outcome judgeCheckpoints(const RuleInput& input)
{
    const Reading<WriteAheadLog>& log = input.sample().writeAheadLog;
    if (log.quality() == Quality::NotApplicable)
        return {.whyNotApplicable = log.reason()};
    if (const QString why = whyNotCurrent(log, input.sample().at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    const Subject subject{"write-ahead log"};
    const auto level = input.level(subject, megabytes(log->usedBytes));
    // A log that has been copied whole starts over at the next write, however large one transaction made it.
    if (!level || log->pendingBytes == 0)
        return {};

    const QString size = formatBytes(log->usedBytes);
    Finding finding{.subject = subject,
                    .severity = *level,
                    .summary = say("the write-ahead log has grown to %1, and no checkpoint empties it", size),
                    .cause = "The cause was not found: no process on this machine was seen to hold an old read "
                             "transaction. One in another container cannot be seen.",
                    .nextStep =
                        "Check that wal_autocheckpoint is not 0, or that the tool which makes the checkpoints runs. "
                        "Then run PRAGMA wal_checkpoint(TRUNCATE).",
                    .evidence = {{"wal_bytes", log->usedBytes}, {"pending_bytes", log->pendingBytes}},
                    .size = megabytes(log->usedBytes)};
    if (!log->readers.isEmpty()) {
        const QString readers = log->readers.join(", ");
        finding.summary = say("%1 keeps the write-ahead log from being emptied, and it has grown to %2", readers, size);
        finding.cause =
            "A checkpoint cannot go past an open read transaction. Until that ends, the log grows and every "
            "read gets slower.";
        finding.nextStep =
            say("Have %1 finish its read, or restart it. Then run PRAGMA wal_checkpoint(TRUNCATE).", readers);
        finding.evidence.emplace_back("readers", log->readers);
    }
    return {.firing = {finding}};
}

Rule checkpointBlockedRule()
{
    return {.id = "checkpoint-blocked",
            .defaults = {LimitUnit::Number, {.warning = 64, .critical = 1024, .hold = 4s}},
            .measure = "MB of write-ahead log",
            .judge = judgeCheckpoints,
            .scope = RuleScope::Source,
            .check = {"Checkpoints keep SQLite's write-ahead log small."}};
}

} // namespace qs
