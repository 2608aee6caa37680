#include "models/rules/finding.h"

#include "models/figures/format.h"

#include <QJsonArray>

#include <cmath>

namespace qs {

QString severityName(Severity severity)
{
    return severity == Severity::Critical ? "critical" : severity == Severity::Warning ? "warning" : "info";
}

Severity severityNamed(const QString& name)
{
    return name == u"critical" ? Severity::Critical : name == u"warning" ? Severity::Warning : Severity::Info;
}

Fact::Fact(QString name, const QString& value) : key(std::move(name)), json(value), text(value) {}

Fact::Fact(QString name, qint64 value) : key(std::move(name)), json(value), text(formatCount(value)) {}

Fact::Fact(QString name, int value) : key(std::move(name)), json(value), text(QString::number(value)) {}

Fact::Fact(QString name, double value)
    : key(std::move(name)), json(std::round(value * 1000) / 1000), text(formatNumber(value))
{
}

Fact::Fact(const QString& name, Seconds value)
    : key(name + "_seconds"), json(std::round(value.count() * 1e5) / 1e5), text(formatDuration(value))
{
}

Fact::Fact(QString name, const QStringList& values)
    : key(std::move(name)), json(QJsonArray::fromStringList(values)), text(values.join('\n'))
{
}

void Finding::addSession(const Session& session)
{
    evidence.insert(evidence.end(), {{"pid", session.id.pid},
                                     {"application", session.application},
                                     {"role", session.user},
                                     {"query", session.query}});
}

void Finding::addJob(const NamedJob& job)
{
    evidence.insert(evidence.end(), {{"job", job.id}, {"attempts", job.attempts}});
    for (const auto& [key, text] : {std::pair{"kind", job.kind}, {"error", job.error}, {"worker", job.worker}}) {
        if (!text.isEmpty())
            evidence.emplace_back(key, text);
    }
}

void Finding::addFetch(const FetchCost& fetch)
{
    const auto counted = [&](qint64 count) {
        return fetch.timedOut ? Count::unavailable("it timed out") : Count::exact(count);
    };
    evidence.insert(evidence.end(),
                    {{"fetch_rows_read", counted(fetch.rowsRead)},
                     {"fetch_buffers", counted(fetch.buffers)},
                     {"fetch_time", Age(fetch.time, fetch.timedOut ? Quality::AtLeast : Quality::Exact)},
                     {"plan", fetch.plan}});
}

QString Fact::label() const
{
    return (key.endsWith("_seconds") ? key.chopped(8) : QString(key)).replace('_', ' ');
}

void Fact::qualify(Quality quality, const QString& reason)
{
    text = withQuality(quality, text);
    if (quality >= Quality::Unavailable) {
        json = QJsonValue::Null;
        text = reason.isEmpty() ? "unknown" : "unknown: " + reason;
    }
}

} // namespace qs
