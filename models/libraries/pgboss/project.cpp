#include "models/libraries/pgboss/project.h"

#include "models/figures/format.h"
#include "models/libraries/pgboss/background.h"
#include "models/text/secrets.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace qs {

namespace {

/// Its environment carries the connection, so that no password is on a command line.
QProcessEnvironment environmentFor(const PgConnection& connection)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("PGBOSS_DATABASE_URL");
    const auto options = connection.effectiveOptions();
    for (const auto& [variable, option] : {std::pair{"HOST", "host"},
                                           {"PORT", "port"},
                                           {"DATABASE", "dbname"},
                                           {"USER", "user"},
                                           {"PASSWORD", "password"}})
        environment.insert(say("PGBOSS_%1", variable), options[option]);
    environment.insert("PGSSLMODE", options["sslmode"] == u"require" ? "no-verify" : options["sslmode"]);
    if (!options["sslrootcert"].isEmpty())
        environment.insert("NODE_EXTRA_CA_CERTS", options["sslrootcert"]);
    return environment;
}

QString printMigration(const ActionContext& context, const QueueTable& table, const QString& directory)
{
    const QString program = QDir(directory).absoluteFilePath("node_modules/pg-boss/dist/cli.js");
    if (!QFileInfo::exists(program))
        throw Error(say("%1 has no pg-boss 12 with a command line: %2 is not there.", directory, program));
    // A config file in its working directory could point it at another database.
    const QTemporaryDir empty;
    QProcess node;
    node.setWorkingDirectory(empty.path());
    node.setProcessEnvironment(environmentFor(context.connection));
    node.start("node", {program, "migrate", "--dry-run", "--schema", table.schema});
    // The server ends an action's session that stays silent.
    for (int seconds = 0; seconds < 60 && node.state() != QProcess::NotRunning && !node.waitForFinished(1000);
         ++seconds)
        context.connection.ping();
    if (node.state() != QProcess::NotRunning || node.error() == QProcess::FailedToStart || node.exitCode() != 0) {
        const QString said = maskSecrets(QString::fromUtf8(node.readAllStandardError())).right(500);
        throw Error("Running the project's pg-boss with node failed: " + (said.isEmpty() ? node.errorString() : said));
    }
    return QString::fromUtf8(node.readAllStandardOutput());
}

std::vector<BackgroundCommand> parseCommands(const QString& text)
{
    static const QRegularExpression inlined(
        R"(-- inlined from .*\(migration v(\d+), command: (.*)\)\n((?s:.+?));\s*(?=-- inlined|\z))");
    static const QRegularExpression tableName(R"(\.([\w$]+?)(?:_i\d+\s*$|\s|\())");
    std::vector<BackgroundCommand> commands;
    qsizetype end = 0;
    for (const auto& match : inlined.globalMatch(text)) {
        if (match.capturedStart() != end)
            break;
        end = match.capturedEnd();
        commands.push_back({.name = match.captured(2),
                            .version = match.captured(1).toInt(),
                            .table = tableName.match(match.captured(3)).captured(1),
                            .sql = match.captured(3)});
    }
    if (end != text.size())
        throw Error("The project's pg-boss printed index commands in a form that Queuescope does not know.");
    return commands;
}

} // namespace

void planProjectMigration(const ActionContext& context, const QueueTable& table, const QString& directory, Plan& plan)
{
    static const QRegularExpression form(R"(from version (\d+) to (\d+):\s*BEGIN;(.*);\s*COMMIT;\s*(.*?)\s*\z)",
                                         QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression theirLockTimeout(R"(\s*SET LOCAL lock_timeout[^;]*;)");
    const QString printed = printMigration(context, table, directory);
    if (printed.contains("nothing to migrate")) {
        plan.pass("The schema is as new as the project's pg-boss.");
        return;
    }
    const auto match = form.match(printed);
    if (!match.hasMatch())
        throw Error("The project's pg-boss printed its migration in a form that Queuescope does not know.");
    // When it cannot connect, it quietly prints the migration from its oldest version.
    const int installed = pgBossSchema(context, table).version.value_or(0);
    if (match.captured(1).toInt() != installed)
        throw Error(
            say("The project's pg-boss did not find version %1 installed; it probably could not connect.", installed));

    plan.summary = say("Upgrade pg-boss in %1 from schema %2 to %3, with the project's own migration", table.schema,
                       installed, match.captured(2));
    plan.locks = "ACCESS EXCLUSIVE on the tables that the migration alters, taken with a 150 ms timeout and retried, "
                 "and held for its "
                 "one transaction. The index commands after it block no reader and no writer.";
    plan.reversal = Reversal::Irreversible;
    plan.warn("Once it is done, an older pg-boss no longer starts with migrate: false.");

    // Queued in the same transaction, the index commands survive a kill, and pg-boss itself could finish them.
    const auto commands = parseCommands(match.captured(4));
    QStringList rows;
    for (const BackgroundCommand& command : commands) {
        rows << say("(%1, %2, %3, %4, now() + interval '%5 ms')", quoteLiteral(command.name), command.version,
                    quoteLiteral(command.table), quoteLiteral(command.sql), rows.size());
    }
    QString sql = match.captured(3).remove(theirLockTimeout).trimmed();
    if (!rows.isEmpty())
        sql += say(";\nINSERT INTO %1.bam (name, version, table_name, command, created_on) VALUES\n%2", table.schema,
                   rows.join(",\n"));
    plan.steps.push_back({.title = "Migrate the schema, and queue its index commands",
                          .sql = sql,
                          .mode = Step::Brief,
                          .guard = say("(%1) = %2", table.layout.status.schemaVersion.text, installed),
                          .guardFailure = "Someone else has migrated the schema meanwhile."});
    for (const BackgroundCommand& command : commands)
        planBackgroundCommand(context, table, command, plan);
}

} // namespace qs
