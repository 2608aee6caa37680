#include "models/presenters/alertjobs.h"

namespace qs {

static QJsonValue evidenceNamed(const Finding& finding, const QString& key)
{
    const auto fact = std::ranges::find(finding.evidence, key, &Fact::key);
    return fact == finding.evidence.end() ? QJsonValue() : fact->json;
}

/// A key can be held by a pause or by a worker, which the evidence then names in place of a job.
static QString jobNamedBy(const Alert& alert)
{
    static const QStringList aboutOneJob{"stuck-jobs", "job-crash-loop", "job-unclaimable", "head-of-line"};
    const QString job = evidenceNamed(alert.finding, "job").toString();
    const bool isJob = !job.contains(' ') && evidenceNamed(alert.finding, "job_state").toString() != u"paused";
    return aboutOneJob.contains(alert.rule) && isJob ? job : QString();
}

static bool isAboutNewFailures(const Alert& alert)
{
    return alert.rule == u"failure-spike" && alert.finding.subject.queue;
}

static void keepToTimeOf(const Alert& alert, JobFilter& filter)
{
    // The rule counts the minute before a reading, which can be a few polls old.
    const Instant counted = std::min<Instant>(alert.since - 90s, alert.began());
    filter.since = {.at = alert.beganAfter ? std::min(counted, alert.beganAfter->at) : counted};
    if (alert.closedAt)
        filter.until = {.at = *alert.closedAt};
}

ActionRequest fixOfAlert(const Alert& alert, const QString& action)
{
    ActionRequest request{ActionId::parse(action)};
    const QString& kind = request.id.kind;
    if (isAboutNewFailures(alert) &&
        (kind == actionKindOf(JobOperation::Retry) || kind == actionKindOf(JobOperation::Redrive)))
        keepToTimeOf(alert, request.jobs.emplace());
    return request;
}

ActionRequest withinItsIncident(const ActionRequest& request, const SourceView& source)
{
    const QString action = request.id.toString();
    ActionRequest narrowed = request;
    for (const Alert* alert : request.jobs || request.undo ? std::vector<const Alert*>() : source.allAlerts()) {
        if (alert->finding.actions.contains(action)) {
            narrowed.jobs = fixOfAlert(*alert, action).jobs;
            break;
        }
    }
    return narrowed;
}

std::optional<JobFilter> jobsOfAlert(const Alert& alert, const SourceView& source)
{
    static const std::map<QString, JobState> states{
        {"backlog-age", JobState::Ready},      {"backlog-growing", JobState::Ready},
        {"consumer-stalled", JobState::Ready}, {"consumer-lost", JobState::Ready},
        {"under-capacity", JobState::Ready},   {"jobs-passed-over", JobState::Ready},
        {"jobs-expiring", JobState::Ready},    {"partition-backlog", JobState::Ready},
        {"head-of-line", JobState::Ready},     {"jobs-blocked", JobState::Blocked},
        {"stuck-jobs", JobState::Running},     {"failure-spike", JobState::Failed},
        {"jobs-unaccounted", JobState::Other}, {"wait-target", JobState::Ready}};

    const std::optional<QueueId>& queue = alert.finding.subject.queue;
    if (!queue || !source.capabilities().browsesJobs)
        return std::nullopt;
    JobFilter filter{.table = queue->table, .queue = queue->name, .id = jobNamedBy(alert)};
    if (const auto state = states.find(alert.rule); state != states.end() && filter.id.isEmpty())
        filter.state = state->second;
    if (isAboutNewFailures(alert))
        keepToTimeOf(alert, filter);
    // Dead letters wait in their queue as ready jobs.
    const QueueStats* stats = source.latest().queue(*queue);
    if (filter.state == JobState::Failed && stats && stats->deadLetter)
        filter.state.reset();
    return filter;
}

std::optional<JobFilter> jobsOfVerdict(const Verdict& verdict, const SourceView& source)
{
    if (const Alert* alert = verdict.alertId.isEmpty() ? nullptr : source.alert(verdict.alertId))
        return jobsOfAlert(*alert, source);
    if (const auto& queue = verdict.subject.queue; queue && source.capabilities().browsesJobs)
        return JobFilter{.table = queue->table, .queue = queue->name, .state = JobState::Failed};
    return std::nullopt;
}

} // namespace qs
