#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace qs::test {

QString sourcePath(const QString& relative);
QString programPath();
void writeFile(const QString& path, const QByteArray& bytes);
QString readFile(const QString& path);

/// Empty if there is no answer.
QString httpGet(const QString& url);

struct Finished {
    int code = 0;
    QString out;
    QString err;

    QJsonObject json() const;
    /// The first source of `check --format json`.
    QJsonObject source() const { return json()["sources"][0].toObject(); }
};

/// Variables are "NAME=value", or "NAME" to remove one.
Finished runProgram(const QString& program, const QStringList& arguments, const QStringList& variables = {});
Finished runQueuescope(const QStringList& arguments, const QStringList& variables = {});

/// The report of the last hour, from what the history file holds by now.
QString recordedReport(const QString& url);
/// Runs tests/clients/SCRIPT.mjs to its end and returns what it printed; throws if it fails.
QString runClient(const QString& script, const QStringList& arguments);

/// A program that goes on in the background.
class Background
{
public:
    /// Waits for its first line.
    Background(const QString& program, const QStringList& arguments);
    ~Background() { stop(); }

    static std::unique_ptr<Background> client(const QString& script, const QStringList& arguments);

    const QString& firstLine() const { return m_firstLine; }
    /// Sends SIGTERM and waits.
    Finished stop();
    QProcess& process() { return m_process; }

private:
    QProcess m_process;
    QString m_firstLine;
};

} // namespace qs::test
