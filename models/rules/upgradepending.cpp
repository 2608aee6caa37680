#include "models/rules/backlog.h"
#include "models/rules/releases.h"

namespace qs {

static Outcome judgePendingUpgrade(const RuleInput& input)
{
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.schema.isKnown())
            outcome.unknown.push_back(subject);
        const SchemaState schema = table.schema.valueOr({});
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
