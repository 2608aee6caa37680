#include "models/stores/sql/readers/blockedreader.h"

#include "models/stores/counts/counted.h"
#include "models/stores/sql/readers/statusreader.h"
#include "models/text/secrets.h"

namespace qs {

Query<BlockedReader::Groups> BlockedReader::groupsQuery(const QueueTable& table, const SqlPart& sql, bool isScannable,
                                                        qint64 mostJobs)
{
    const QString groups =
        fillSql(sql.text, {{"limit", QString::number(mostJobs)}, {"scannable", isScannable ? "true" : "false"}});
    static constexpr size_t mostGroups = 4000;
    const bool skipsRows = !isScannable && sql.text.contains("{scannable}");
    const auto parse = [skipsRows, mostJobs, defaultQueue = table.defaultQueue](const Reply& reply) {
        Groups found{.isPartial = skipsRows || reply.rows().size() >= mostGroups};
        for (const DbRow& row : reply.rows()) {
            found.isPartial = found.isPartial || row.flag("partial") || row.integer("all_jobs") >= mostJobs;
            if (row.integer("jobs") == 0)
                continue;
            OfQueue& queue = found.byQueue[row.text("queue").isEmpty() ? defaultQueue : row.name("queue")];
            queue.jobs = row.integer("queue_jobs");
            queue.waited = row.seconds("queue_waited").value_or(0s);
            queue.groups.push_back({row.integer("jobs"), row.seconds("waited").value_or(0s), row.text("job"),
                                    maskSecrets(row.text("waits_for")), row.text("status"),
                                    row.isNull("gone") ? std::nullopt : std::optional(row.flag("gone")),
                                    row.text("advice")});
        }
        return found;
    };
    const bool isBlocked = &sql == &table.layout.status.blocked;
    const QString statement =
        sqlFile("portable/job_groups", {{"groups", groups},
                                        {"row_limit", QString::number(mostGroups)},
                                        {"first", isBlocked ? "coalesce(gone, false) DESC," : ""}});
    return {{{{statement}}, isScannable ? Planner::Free : Planner::IndexesOnly, detailTimeLimit}, parse};
}

void BlockedReader::prepare(Round& round, const QueueTable& table, const Changes& changes, bool isScannable)
{
    const StatusQueries& status = table.layout.status;
    const qint64 limit = m_blockedLimit.next(m_blocked, round.now);
    for (const auto& entry : {std::pair{&status.blocked, &m_blocked}, {&status.unaccounted, &m_unaccounted}}) {
        if (!*entry.first)
            continue;
        // What a job waits for can expire while nothing is written.
        entry.second->offer(
            round, changes,
            [&table, entry, isScannable, limit] { return groupsQuery(table, *entry.first, isScannable, limit); },
            [entry](const Groups& groups, const Reply& reply) {
                if (!groups.byQueue.empty())
                    entry.second->expireAt(reply.at + 15s);
            });
    }
}

QStringList BlockedReader::queues() const
{
    QStringList names;
    for (const auto* query : {&m_blocked, &m_unaccounted}) {
        if (!query->answer().isKnown())
            continue;
        for (const auto& entry : query->answer()->byQueue)
            names << entry.first;
    }
    return names;
}

Reading<BlockedReader::OfQueue> BlockedReader::groupsOf(const PacedQuery<Groups>& query, const QString& queue,
                                                        Instant now)
{
    const Reading<Groups>& answer = query.answer();
    if (!answer.isKnown() || now - query.trueAt() > oldestUsefulFigure)
        return Reading<OfQueue>::unavailable(answer.isKnown() ? "it has not been read lately" : answer.reason());
    OfQueue found;
    if (const auto entry = answer->byQueue.find(queue); entry != answer->byQueue.end()) {
        found = entry->second;
        const Seconds since = query.trueAt() - answer.readAt();
        found.waited += since;
        // Zero stands for rows that do not say how old they are.
        for (JobGroup& group : found.groups)
            group.waited += group.waited > 0s ? since : 0s;
    }
    return {found, answer->isPartial ? Quality::AtLeast : Quality::Exact, query.trueAt()};
}

void BlockedReader::complete(const QueueTable& table, QueueStats& queue, Instant now) const
{
    const StatusQueries& status = table.layout.status;
    if (const auto found = groupsOf(m_unaccounted, queue.id.name, now); found.isKnown()) {
        queue.unaccounted = {found->jobs, found.quality(), found.readAt()};
        queue.unaccountedGroups = found->groups;
    } else {
        queue.unaccounted = status.unaccounted ? Count::unavailable(found.reason())
                                               : Count::notApplicable("every row is in a known state");
    }

    const auto found =
        status.blocked ? groupsOf(m_blocked, queue.id.name, now) : Reading<OfQueue>({}, Quality::Exact, now);
    if (!found.isKnown()) {
        queue.blocked = Count::unavailable(found.reason());
        queue.oldestBlocked = Age::unavailable(found.reason());
        return;
    }
    OfQueue all = found.value();
    for (const HeldKey& key : queue.heldKeys) {
        all.jobs += key.held;
        all.waited = std::max(all.waited, key.waited.value_or(0s));
    }
    // The query for held keys reads only the front of the queue, and lists only its largest keys.
    const bool missesHeld = status.held && (jobsSeen(queue.ready) > 5000 || queue.heldKeys.size() >= 50);
    const Quality quality = missesHeld ? Quality::AtLeast : found.quality();
    queue.blocked = {all.jobs, quality, found.readAt()};
    queue.oldestBlocked = {all.waited, quality, found.readAt()};
    queue.blockers = all.groups;
}

void BlockedReader::addBlindSpots(const QueueTable& table, std::vector<BlindSpot>& blindSpots) const
{
    noteFailure(m_blocked, "the blocked jobs", table, blindSpots);
    noteFailure(m_unaccounted, "jobs in no known state", table, blindSpots);
}

} // namespace qs
