#include "models/systems/layout.h"

namespace qs {

QString SqlPart::orElse(const QString& fallback) const
{
    // The line break ends any "--" comment inside.
    return *this ? "(" + text + (text.contains("--") ? "\n)" : ")") : fallback;
}

std::vector<std::pair<QString, SqlPart*>> Layout::parts()
{
    return {{"queue", &jobs.queue},
            {"ready", &jobs.ready},
            {"due_at", &jobs.dueAt},
            {"is_due", &jobs.isDue},
            {"running", &jobs.running},
            {"failed", &jobs.failed},
            {"finished", &jobs.finished},
            {"unfinished", &jobs.unfinished},
            {"finished_lately", &jobs.finishedLately},
            {"created_at", &jobs.createdAt},
            {"started_at", &jobs.startedAt},
            {"finished_at", &jobs.finishedAt},
            {"stuck_at", &jobs.stuckAt},
            {"expires_at", &jobs.expiresAt},
            {"group", &jobs.group},
            {"subgroup", &jobs.subgroup},
            {"id", &jobs.id},
            {"kind", &jobs.kind},
            {"error", &jobs.error},
            {"payload", &jobs.payload},
            {"attempts", &jobs.attempts},
            {"retrying", &jobs.retrying},
            {"unended", &jobs.unended},
            {"unclaimable", &jobs.unclaimable},
            {"worker", &jobs.worker},
            {"worker_is_gone", &jobs.workerIsGone},
            {"stuck_advice", &jobs.stuckAdvice},
            {"fetch_statement", &fetch.statement},
            {"fetch_order", &fetch.order},
            {"other_fetch_order", &fetch.otherOrder},
            {"index_keys", &fetch.indexKeys},
            {"index_where", &fetch.indexWhere},
            {"index_name", &fetch.indexName},
            {"channel", &fetch.channel},
            {"queue_list", &status.queueList},
            {"held", &status.held},
            {"blocked", &status.blocked},
            {"unaccounted", &status.unaccounted},
            {"last_write", &status.lastWrite},
            {"scheduler", &status.scheduler},
            {"supervisor", &status.supervisor},
            {"consumers", &status.consumers},
            {"schema_version", &status.schemaVersion},
            {"background", &status.background},
            {"schedule_list", &status.scheduleList},
            {"schedule_to_run", &scheduleRun.find},
            {"schedule_enqueue", &scheduleRun.enqueue},
            {"schedule_waiting_job", &scheduleRun.waitingJob},
            {"schedule_dequeue", &scheduleRun.dequeue},
            {"retention", &status.retention},
            {"all_jobs", &status.allJobs},
            {"scheduled", &listing.scheduled},
            {"is_blocked", &listing.isBlocked},
            {"ended", &listing.ended},
            {"status", &listing.status},
            {"id_filter", &listing.idFilter},
            {"attempt_list", &listing.attemptList},
            {"facts", &listing.facts},
            {"claim", &listing.claim},
            {"changed_at", &listing.changedAt},
            {"set_payload", &listing.setPayload},
            {"arguments", &listing.arguments},
            {"archive", &status.archive},
            {"schedules", &status.schedules}};
}

void Layout::overlay(Layout changes)
{
    const auto own = parts();
    const auto given = changes.parts();
    for (size_t i = 0; i < own.size(); ++i) {
        if (!given[i].second->text.isNull())
            *own[i].second = *given[i].second;
    }
    isUtc = isUtc || changes.isUtc;
    if (!changes.alsoWaiting.empty())
        alsoWaiting = changes.alsoWaiting;
}

void Layout::bind(bool storeHasZones, QHash<QString, QString> pieces, const Fill& fill)
{
    const bool needsZone = isUtc && storeHasZones;
    const auto giveZone = [&](QString& time) {
        if (needsZone && !time.isEmpty())
            time = "(" + time + ") AT TIME ZONE {zone}";
    };
    // The test of being due stays in the column's own type, where an index can use it.
    const auto completeDue = [&](QString& dueAt, QString& isDue) {
        if (isDue.isEmpty())
            isDue = dueAt.isEmpty() ? "true" : SqlPart{dueAt}.orElse({}) + " <= {now}";
        giveZone(dueAt);
    };
    completeDue(jobs.dueAt.text, jobs.isDue.text);
    for (WaitingKind& kind : alsoWaiting)
        completeDue(kind.dueAt, kind.isDue);
    for (SqlPart* time :
         {&jobs.createdAt, &jobs.startedAt, &jobs.finishedAt, &jobs.stuckAt, &jobs.expiresAt, &listing.changedAt})
        giveZone(time->text);

    pieces["failed"] = fill(jobs.failed.orElse("false"), pieces);
    pieces["running"] = fill(jobs.running.orElse("false"), pieces);
    for (const auto& entry : parts())
        entry.second->text = fill(entry.second->text, pieces);
    for (WaitingKind& kind : alsoWaiting)
        kind = {fill(kind.where, pieces), fill(kind.dueAt, pieces), fill(kind.isDue, pieces)};
}

std::vector<WaitingKind> Layout::waitingKinds() const
{
    QString where = jobs.ready.orElse("true");
    for (const SqlPart& taken : {jobs.running, jobs.failed}) {
        if (taken && !statesExclusive)
            where += " AND " + taken.orElse({}) + " IS NOT TRUE";
    }
    std::vector<WaitingKind> kinds{{where, jobs.dueAt.orElse({}), jobs.isDue.orElse("true")}};
    for (const WaitingKind& kind : alsoWaiting)
        kinds.push_back(
            {SqlPart{kind.where}.orElse({}), SqlPart{kind.dueAt}.orElse({}), SqlPart{kind.isDue}.orElse("true")});
    return kinds;
}

} // namespace qs
