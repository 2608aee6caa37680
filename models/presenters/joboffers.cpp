#include "models/presenters/joboffers.h"

#include <set>

namespace qs {

static JobFilter filterOfPicked(const JobFilter& filter, const std::vector<JobRef>& picked)
{
    JobFilter jobs{.state = filter.state, .picked = picked};
    const QueueId& first = picked.front().queue;
    if (std::ranges::all_of(picked, [&](const JobRef& job) { return job.queue.table == first.table; }))
        jobs.table = first.table;
    if (std::ranges::all_of(picked, [&](const JobRef& job) { return job.queue == first; }))
        jobs.queue = first.name;
    return jobs;
}

/// Why the operation suits none of these jobs; empty if it may suit one. The plan decides for each job.
static QString whyNotInTheirStates(JobOperation operation, const JobMatches& matches, const std::vector<JobRef>& picked)
{
    if (picked.empty() && !matches.isComplete)
        return {};
    std::set<JobState> states;
    for (const auto& [state, jobs] : picked.empty() ? matches.byState : std::map<JobState, qint64>())
        states.insert(state);
    for (const Job& job : matches.jobs) {
        if (!states.contains(job.state) && std::ranges::find(picked, job.ref()) != picked.end())
            states.insert(job.state);
    }
    // Some libraries leave it to a retry to take back the job of a worker that has died.
    if (operation == JobOperation::Retry && !states.contains(JobState::Failed) && !states.contains(JobState::Running))
        return "None of these jobs has failed.";
    const bool haveEnded = std::ranges::all_of(
        states, [](JobState state) { return state == JobState::Failed || state == JobState::Finished; });
    const bool isForWaiting =
        operation == JobOperation::RunNow || operation == JobOperation::Cancel || operation == JobOperation::Redrive;
    return haveEnded && isForWaiting ? "These jobs have ended." : "";
}

JobOffer offerOf(JobOperation operation, const JobFilter& filter, const JobMatches& matches,
                 const std::vector<JobRef>& picked)
{
    const bool isForQueue = operation == JobOperation::Pause || operation == JobOperation::Resume;
    if (isForQueue && filter.queue.isEmpty())
        return {.refusal = "Choose a queue first."};
    JobFilter jobs = isForQueue       ? JobFilter{.table = filter.table, .queue = filter.queue}
                     : picked.empty() ? filter
                                      : filterOfPicked(filter, picked);
    if (jobs.table.isEmpty() && matches.operations.size() == 1)
        jobs.table = matches.operations.begin()->first;

    // One table that has the operation is enough: the plan names those that it leaves out.
    QStringList reasons;
    for (const auto& [table, offers] : matches.operations) {
        if (const auto why = offers.find(operation);
            why != offers.end() && (jobs.table.isEmpty() || table == jobs.table))
            reasons << why->second;
    }
    reasons.removeDuplicates();
    if (reasons.isEmpty())
        return {.refusal = "The jobs have not been read."};
    if (!reasons.contains(QString()))
        return {.refusal = reasons.join(' '), .isLacking = true};
    if (!isForQueue && matches.isComplete && matches.matched == 0)
        return {.refusal = "No job matches."};
    return {.request = {.id = {actionKindOf(operation), jobs.queue}, .jobs = jobs},
            .refusal = whyNotInTheirStates(operation, matches, picked)};
}

JobOffer offerForJob(JobOperation operation, const Job& job, const JobMatches& matches)
{
    JobOffer offer = offerOf(operation, {.table = job.queue.table, .queue = job.queue.name, .id = job.id}, matches, {});
    if (offer.isLacking)
        return offer;
    if (operation == JobOperation::Retry && job.state != JobState::Failed)
        offer.refusal = "Only a job that has failed or is scheduled can be edited. A copy of it can.";
    if (operation == JobOperation::Cancel && (job.state == JobState::Failed || job.state == JobState::Finished))
        offer.refusal = "The job has ended.";
    return offer;
}

} // namespace qs
