#include "models/jobs/jobfiltering.h"

#include "models/jobs/storedforms.h"

namespace qs {

bool passesFilter(const Job& job, const JobFilter& filter, Instant now)
{
    const auto isInPayload = [&](const QString& text) { return job.payload.contains(text, Qt::CaseInsensitive); };
    return filter.state.value_or(job.state) == job.state && (filter.kind.isEmpty() || filter.kind == job.kind) &&
           (filter.id.isEmpty() || filter.id == job.id) &&
           (filter.error.isEmpty() || job.error.contains(filter.error, Qt::CaseInsensitive)) &&
           (filter.picked.empty() || std::ranges::find(filter.picked, job.ref()) != filter.picked.end()) &&
           (!filter.olderThan || (job.createdAt && now - *job.createdAt > *filter.olderThan)) &&
           (filter.payload.isEmpty() || std::ranges::any_of(storedFormsOf(filter.payload), isInPayload));
}

} // namespace qs
