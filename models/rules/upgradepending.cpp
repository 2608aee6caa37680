#include "models/rules/backlog.h"
#include "models/rules/releases.h"

namespace qs {

static Finding boringnodeFinding(const RuleInput& input, const TableStats& table, const BoringnodeState& state)
{
    Finding finding{.subject = Subject::of(table),
                    .severity = Severity::Info,
                    .summary = say("@boringnode/queue's schedules have %1, which 0.8 cannot use",
                                   state.layout == BoringnodeState::V07 ? "0.7's layout" : "a half-upgraded layout"),
                    .cause = "On a SQL store, 0.8's workers process no job until the schedules are upgraded; on Redis, "
                             "they run no schedule.",
                    .nextStep = "If you have deployed 0.8 or mean to, stop every 0.7 process and upgrade.",
                    .evidence = {{"layout", state.layoutName()}, {"written_by", state.writer}},
                    .actions = {"upgrade-boringnode"}};
    for (const QueueStats& queue : input.sample().queues) {
        if (queue.id.table == table.name &&
            uptakeOf(input.history, queue, stallLimit(input.patience), input.patience).state == Uptake::Stalled)
            finding.delays.push_back(queue.id);
    }
    if (!finding.delays.empty())
        finding.summary += "; that is likely why no job is taken";
    return finding;
}

static Outcome judgePendingUpgrade(const RuleInput& input)
{
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.schema.isKnown())
            outcome.unknown.push_back(subject);
        const SchemaState schema = table.schema.valueOr({});
        if (schema.boringnode && schema.boringnode->needsUpgrade())
            outcome.firing.push_back(boringnodeFinding(input, table, *schema.boringnode));
        const int version = schema.version.value_or(0);
        if (table.system != u"pg-boss" || !schema.version || (version >= 40 && schema.background.empty()))
            return;
        Finding finding{.subject = subject,
                        .severity = Severity::Info,
                        .evidence = {{"schema_version", version},
                                     {"background_commands", static_cast<int>(schema.background.size())}},
                        .sql = evidenceSql(schema.background.empty() ? "pg_boss_version" : "pg_boss_background",
                                           input.sample(), subject)};
        if (schema.background.empty()) {
            finding.summary = say("pg-boss's schema is version %1, and 40 (12.30) has a much faster fetch",
                                  describeSchema(table.system, version));
            finding.cause = "Before 40 its fetch index does not match its fetch, so a backlog slows its own draining.";
            finding.nextStep = "Upgrade the schema, then deploy pg-boss 12.30 or later.";
            finding.actions << "upgrade-pg-boss:" + table.name;
        } else {
            finding.summary = say("pg-boss has %1 left of its migration",
                                  formatCount(std::ssize(schema.background), "background command"));
            finding.cause = say("pg-boss 12.30 runs one a minute, which would take %1.",
                                formatDuration(backgroundTimeLeft(schema)));
            finding.nextStep = "Run them now; they take seconds.";
            finding.actions << "finish-pg-boss-migration:" + table.name;
        }
        outcome.firing.push_back(finding);
    });
}

Rule upgradePendingRule()
{
    return {.id = "upgrade-pending", .linger = 0s, .judge = judgePendingUpgrade};
}

} // namespace qs
