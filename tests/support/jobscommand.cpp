#include "tests/support/jobscommand.h"

#include "models/figures/format.h"

namespace qs::test {

static QString countsInWords(const QJsonObject& counts)
{
    QStringList parts;
    for (const QString& key : counts.keys()) {
        if (counts[key].toInteger() > 0)
            parts << say("%1 %2", counts[key].toInteger(), key);
    }
    return parts.join(", ");
}

Finished runJobs(const QString& url, const QStringList& arguments)
{
    return runQueuescope(QStringList{"jobs", url, "--format", "json"} + arguments);
}

QJsonObject findJobs(const QString& url, const QStringList& filter)
{
    const Finished run = runJobs(url, filter);
    if (run.code != 0 || !run.json()["complete"].toBool())
        throw Error(say("jobs %1: %2%3", filter.join(' '), run.err, run.out.left(1000)));
    return run.json();
}

qint64 countJobs(const QString& url, const QStringList& filter)
{
    return findJobs(url, filter)["matched"].toInteger();
}

QString jobsByState(const QString& url, const QStringList& filter)
{
    return countsInWords(findJobs(url, filter)["states"].toObject());
}

QString applyToJobs(const QString& url, const QStringList& arguments)
{
    const Finished run = runJobs(url, arguments + QStringList{"--apply"});
    if (run.out.isEmpty())
        return run.err;
    const QJsonObject json = run.json();
    return json["status"] == "done" ? countsInWords(json["jobs"].toObject()) : json["message"].toString();
}

} // namespace qs::test
