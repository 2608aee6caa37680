#include "tests/scorecard/clusters.h"

#include "models/figures/format.h"
#include "tests/scorecard/lanes.h"
#include "tests/support/database.h"
#include "tests/support/programs.h"

#include <QCryptographicHash>
#include <QDateTime>

namespace qs::test {

namespace {

/// The filler's oldest row must stay within a retention of one day.
constexpr qint64 clusterLifeSeconds = 4LL * 3600;

QString layoutOf(const StagedSystem& system)
{
    return system.install.isEmpty() ? readFile(sourcePath(say("tests/layouts/%1.sql", system.name))) : QString();
}

QString fillerOf(const StagedSystem& system)
{
    return readFile(sourcePath("tests/scorecard/fill.sql")).replace("{filler}", system.filler);
}

void installByClient(const StagedSystem& system, const QString& url)
{
    QProcess node;
    node.setWorkingDirectory(sourcePath("tests/clients"));
    // Node refuses a URL that has a port and no host.
    node.start("node", {"--input-type=module", "-e", system.install, QString(url).replace("@:5432/", "@/")});
    if (!node.waitForFinished(120'000) || node.exitCode() != 0)
        throw Error(say("cannot install %1: %2", system.name, QString::fromUtf8(node.readAllStandardError())));
}

void copyCluster(const QString& from, const QString& to)
{
    QDir(to).removeRecursively();
    if (const Finished copy = runProgram("cp", {"-a", from, to}); copy.code != 0)
        throw Error("cannot copy a cluster: " + copy.err);
}

void buildCluster(const ScoreCase& scoreCase, const QString& path)
{
    PgServer::Setup setup = scorecardServer();
    setup.settings << "wal_level=minimal"
                   << "max_wal_senders=0"
                   << "full_page_writes=off"
                   << "max_wal_size=64MB"
                   << "autovacuum=off";
    PgServer server(setup);
    const QString url = server.url("postgres");
    const StagedSystem& system = scoreCase.system;
    if (system.install.isEmpty())
        runScript(url, layoutOf(system));
    else
        installByClient(system, url);
    if (!system.prepare.isEmpty())
        runScript(url, system.prepare);
    if (scoreCase.isLarge) {
        runScript(url, fillerOf(system));
        runScript(url, "VACUUM (FREEZE, ANALYZE)");
    }
    server.stop();
    copyCluster(server.dataDirectory(), path);
    writeFile(path + ".built", {});
}

} // namespace

PgServer::Setup scorecardServer(const QString& primary)
{
    return {installedServers().last(), {"timezone=UTC"}, false, primary};
}

void runScript(const QString& url, const QString& sql)
{
    PgConnection(ConnectionSpec::parse(url), "director").execute({sql}, 15min);
}

Clusters::Clusters(const std::vector<ScoreCase>& cases)
    : m_directory(qEnvironmentVariable("QUEUESCOPE_SCORECARD_CACHE", m_temporary.path()))
{
    QDir().mkpath(m_directory);
    QMap<QString, const ScoreCase*> missing;
    for (const ScoreCase& each : cases) {
        const QFileInfo built(pathOf(each) + ".built");
        if (!built.exists() || built.lastModified().secsTo(QDateTime::currentDateTime()) > clusterLifeSeconds)
            missing[pathOf(each)] = &each;
    }
    const QList<const ScoreCase*> wanted = missing.values();
    inLanes(2, wanted.size(), [&](const NextItem& next) {
        while (const auto item = next())
            buildCluster(*wanted[*item], pathOf(*wanted[*item]));
    });
}

QString Clusters::pathOf(const ScoreCase& scoreCase) const
{
    const StagedSystem& system = scoreCase.system;
    const QString recipe = installedServers().last() + layoutOf(system) + system.install + system.prepare +
                           (scoreCase.isLarge ? fillerOf(system) : QString());
    const QByteArray digest = QCryptographicHash::hash(recipe.toUtf8(), QCryptographicHash::Sha1).toHex().left(10);
    return say("%1/%2-%3", m_directory, system.name, QString::fromLatin1(digest));
}

void Clusters::restore(const ScoreCase& scoreCase, PgServer& server) const
{
    server.stop();
    copyCluster(pathOf(scoreCase), server.dataDirectory());
    server.start();
}

} // namespace qs::test
