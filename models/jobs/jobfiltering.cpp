#include "models/jobs/jobfiltering.h"

#include "models/jobs/payloadfields.h"
#include "models/jobs/storedforms.h"

namespace qs {

static bool passesTimes(const JobDetail& detail, const JobFilter& filter, Instant now)
{
    const auto latest = std::max({detail.job.createdAt, detail.startedAt, detail.finishedAt});
    const auto timeOf = [&](const TimeBound& bound) -> Instant { return bound.ago ? now - *bound.ago : bound.at; };
    return (!filter.since || latest >= timeOf(*filter.since)) &&
           (!filter.until || (latest && latest <= timeOf(*filter.until)));
}

bool passesFilter(const JobDetail& detail, const JobFilter& filter, const std::vector<FieldPath>& arguments,
                  Instant now)
{
    const Job& job = detail.job;
    const auto isThere = [&](const FieldMatch& field) { return hasField(job.payload, field, arguments); };
    const auto isInPayload = [&](const QString& text) { return job.payload.contains(text, Qt::CaseInsensitive); };
    return filter.state.value_or(job.state) == job.state && (filter.kind.isEmpty() || filter.kind == job.kind) &&
           (filter.id.isEmpty() || filter.id == job.id) &&
           (filter.error.isEmpty() || job.error.contains(filter.error, Qt::CaseInsensitive)) &&
           (filter.picked.empty() || std::ranges::find(filter.picked, job.ref()) != filter.picked.end()) &&
           (!filter.olderThan || (job.createdAt && now - *job.createdAt > *filter.olderThan)) &&
           (filter.payload.isEmpty() || std::ranges::any_of(storedFormsOf(filter.payload), isInPayload)) &&
           passesTimes(detail, filter, now) && std::ranges::all_of(filter.fields, isThere);
}

} // namespace qs
