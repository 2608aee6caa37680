#include "tests/support/programs.h"

#include "models/figures/format.h"

#include <QFile>
#include <QJsonDocument>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QTemporaryDir>
#include <QTest>

namespace qs::test {

namespace {

constexpr int longestRunMilliseconds = 300'000;

Finished finish(QProcess& process)
{
    process.waitForFinished(longestRunMilliseconds);
    const bool ended = process.state() == QProcess::NotRunning && process.exitStatus() == QProcess::NormalExit &&
                       process.error() != QProcess::FailedToStart;
    return {ended ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

QStringList clientArguments(const QString& script, const QStringList& arguments)
{
    return QStringList{sourcePath(say("tests/clients/%1.mjs", script))} + arguments;
}

} // namespace

QString sourcePath(const QString& relative)
{
    return QUEUESCOPE_SOURCE_DIR "/" + relative;
}

QString programPath()
{
    return QUEUESCOPE_PROGRAM;
}

void writeFile(const QString& path, const QByteArray& bytes)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw Error("cannot write " + path);
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
}

QString readFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("cannot read " + path);
    return QString::fromUtf8(file.readAll());
}

QString httpGet(const QString& url)
{
    QNetworkAccessManager network;
    QNetworkReply* reply = network.get(QNetworkRequest(url));
    return QTest::qWaitFor([&] { return reply->isFinished(); }, 30'000) ? QString::fromUtf8(reply->readAll())
                                                                        : QString();
}

QJsonObject Finished::json() const
{
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

Finished runProgram(const QString& program, const QStringList& arguments, const QStringList& variables)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : variables) {
        if (variable.contains('='))
            environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
        else
            environment.remove(variable);
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    return finish(process);
}

Finished runQueuescope(const QStringList& arguments, const QStringList& variables)
{
    return runProgram(programPath(), arguments, variables);
}

QString recordedReport(const QString& url)
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("report.html");
    return runQueuescope({"report", url, "--last", "1h", "--out", path}).code == 0 ? readFile(path) : QString();
}

QString runClient(const QString& script, const QStringList& arguments)
{
    const Finished run = runProgram("node", clientArguments(script, arguments));
    if (run.code != 0)
        throw Error(say("%1 failed: %2", script, run.err.right(1500)));
    return run.out.trimmed();
}

Background::Background(const QString& program, const QStringList& arguments)
{
    m_process.start(program, arguments);
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(longestRunMilliseconds))
            throw Error(say("%1 did not start: %2", program, stop().err.right(1500)));
    }
    m_firstLine = QString::fromUtf8(m_process.readLine()).trimmed();
}

std::unique_ptr<Background> Background::client(const QString& script, const QStringList& arguments)
{
    return std::make_unique<Background>("node", clientArguments(script, arguments));
}

Finished Background::stop()
{
    m_process.terminate();
    return finish(m_process);
}

} // namespace qs::test
