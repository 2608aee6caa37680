#include "models/jobs/jobfiltering.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

QStringList formsInJson(const QString& text)
{
    const QString tight = QString(text).replace("\": ", "\":").replace(", \"", ",\"");
    const QString quoted = QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact));
    QStringList forms{text, tight, QString(tight).replace("\":", "\": ").replace(",\"", ", \""),
                      quoted.mid(2).chopped(2)};
    forms.removeDuplicates();
    return forms;
}

bool passesFilter(const Job& job, const JobFilter& filter, Instant now)
{
    const auto isInPayload = [&](const QString& text) { return job.payload.contains(text, Qt::CaseInsensitive); };
    return filter.state.value_or(job.state) == job.state && (filter.kind.isEmpty() || filter.kind == job.kind) &&
           (filter.id.isEmpty() || filter.id == job.id) &&
           (filter.error.isEmpty() || job.error.contains(filter.error, Qt::CaseInsensitive)) &&
           (filter.picked.empty() || std::ranges::find(filter.picked, job.ref()) != filter.picked.end()) &&
           (!filter.olderThan || (job.createdAt && now - *job.createdAt > *filter.olderThan)) &&
           (filter.payload.isEmpty() || std::ranges::any_of(formsInJson(filter.payload), isInPayload));
}

} // namespace qs
