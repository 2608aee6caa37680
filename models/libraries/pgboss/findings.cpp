#include "models/libraries/pgboss/findings.h"

#include "models/libraries/pgboss/releases.h"
#include "models/rules/backlog.h"

#include <algorithm>

namespace qs {

std::optional<Finding> pendingPgBossUpgrade(const RuleInput& input, const TableStats& table)
{
    const SchemaState& schema = table.schema.value();
    const int version = schema.version.value_or(0);
    if (!isPgBoss(table) || !schema.version || (version >= 40 && schema.background.empty()))
        return std::nullopt;
    const Subject subject = Subject::of(table);
    Finding finding{
        .subject = subject,
        .severity = Severity::Info,
        .evidence = {{"schema_version", version}, {"background_commands", static_cast<int>(schema.background.size())}},
        .sql = evidenceSql(schema.background.empty() ? "pg_boss_version" : "pg_boss_background", input, subject)};
    if (schema.background.empty()) {
        finding.summary = say("pg-boss's schema is version %1, and 40 (12.30) has a much faster fetch",
                              describePgBossSchema(version));
        finding.cause = "Before 40 its fetch index does not match its fetch, so a backlog slows its own draining.";
        finding.nextStep = "Upgrade the schema, then deploy pg-boss 12.30 or later.";
        finding.actions << "upgrade-pg-boss:" + table.name;
    } else {
        finding.summary = say("pg-boss has %1 left of its migration",
                              formatCount(std::ssize(schema.background), "background command"));
        finding.cause =
            say("pg-boss 12.30 runs one a minute, which would take %1.", formatDuration(backgroundTimeLeft(schema)));
        finding.nextStep = "Run them now; they take seconds.";
        finding.actions << "finish-pg-boss-migration:" + table.name;
    }
    return finding;
}

std::optional<Finding> stuckPgBossUpgrade(const RuleInput& input, const TableStats& table)
{
    const auto& commands = table.schema->background;
    const auto stuck =
        std::find_if(commands.begin(), commands.end(), [](const BackgroundCommand& each) { return each.isStuck(); });
    if (stuck == commands.end())
        return std::nullopt;
    const bool failed = stuck->status == u"failed";
    const Subject subject = Subject::of(table);
    return Finding{
        .subject = subject,
        .summary = say("pg-boss's background command %1 on %2 %3", stuck->name, stuck->table,
                       failed ? "has failed" : "was abandoned"),
        .cause = failed ? stuck->error : "It was claimed over 5 min ago, and nothing is working on its table.",
        .nextStep = "Finish the migration before pg-boss drops an old index whose replacement is not there.",
        .evidence = {{"command", stuck->sql}, {"status", stuck->status}, {"error", failed ? stuck->error : QString()}},
        .sql = evidenceSql("pg_boss_background", input, subject),
        .actions = {"finish-pg-boss-migration:" + table.name}};
}

void addPgBossFetchIndexFixes(const TableStats& table, QStringList& actions)
{
    if (!table.schema->background.empty())
        actions.prepend("finish-pg-boss-migration:" + table.name);
    else if (isPgBoss(table) && table.schema->version == 39)
        actions << "upgrade-pg-boss:" + table.name;
}

} // namespace qs
