#include "models/stores/sql/readers/attemptreader.h"

#include "models/figures/format.h"
#include "models/stores/counts/counted.h"
#include "models/stores/sql/dialect.h"
#include "models/stores/sql/readers/portablerows.h"
#include "models/text/secrets.h"

namespace qs {

namespace {

bool readsAttempts(const JobColumns& jobs)
{
    return jobs.attempts || jobs.stuckAt;
}

} // namespace

QString portableAttemptsSql(const QueueTable& table, const std::vector<StateFilter>& states, bool, qint64 limit)
{
    SqlPieces pieces = portableRowPieces(table);
    QStringList parts;
    for (const StateFilter& state : states) {
        const bool isRunning = state.state == StateFilter::Running;
        pieces.insert(
            {{"is_running", isRunning ? "true" : "false"},
             {"where", state.kind.where},
             {"named",
              isRunning ? "true" : say("(%1 > 0 OR %2 IS NOT NULL)", pieces["attempts"], pieces["unclaimable"])},
             {"limit", QString::number(limit)}});
        parts << sqlFile("portable/attempt_rows", pieces);
    }
    return sqlFile("portable/attempts",
                   {{"states", parts.join(" UNION ALL ")}, {"row_limit", QString::number(mostNamedJobs)}});
}

AttemptReader::Found AttemptReader::parse(const DbRows& rows, const QString& defaultQueue, Quality quality,
                                          qint64 limit)
{
    static const QHash<QString, std::optional<NamedJob> Attempts::*> roles{
        {"retried", &Attempts::retried},     {"most", &Attempts::mostRetried},
        {"unended", &Attempts::mostUnended}, {"unclaimable", &Attempts::unclaimable},
        {"stuck", &Attempts::stuck},         {"running", &Attempts::longestRunning}};
    Found found{.quality = quality};
    for (const DbRow& row : rows) {
        OfQueue& queue = found.byQueue[row.text("queue").isEmpty() ? defaultQueue : row.name("queue")];
        queue.retrying = row.integer("retrying_jobs");
        queue.oldestRetrying = row.seconds("oldest_retrying");
        queue.attempts.failedRepeatedly = row.integer("failed_repeatedly");
        queue.attempts.*roles[row.text("role")] =
            NamedJob{.id = row.text("id"),
                     .kind = row.text("kind"),
                     .error = maskSecrets(row.text("error")),
                     .attempts = row.integer("attempts"),
                     .unended = row.integer("unended"),
                     .alike = row.integer("alike"),
                     .runningFor = row.seconds("running_for"),
                     .worker = row.text("worker"),
                     .workerIsGone = row.flag("worker_is_gone"),
                     .remark = row.text(row.flag("running") ? "advice" : "unclaimable")};
    }
    qint64 retrying = 0;
    for (const auto& entry : found.byQueue)
        retrying += entry.second.retrying;
    if (retrying >= limit || rows.size() >= mostNamedJobs)
        found.quality = Quality::AtLeast;
    return found;
}

void AttemptReader::prepare(Round& round, const QueueTable& table, const Changes& changes,
                            std::span<const QueueStats> queues, const std::vector<StateFilter>& states,
                            bool isScannable, bool countsEveryState)
{
    if (!readsAttempts(table.layout.jobs))
        return;
    qint64 unfinished = 0;
    bool isCounted = true;
    for (const QueueStats& queue : queues) {
        unfinished += jobsSeen(queue.ready) + jobsSeen(queue.scheduled) + jobsSeen(queue.running);
        isCounted = isCounted && queue.ready.isExact() && queue.scheduled.isExact();
    }
    // Many tables are empty most of the time, and their count has said all.
    const bool isEmpty = unfinished == 0 && isCounted && countsEveryState;
    m_isOutOfReach = !isEmpty && states.empty();
    if (isEmpty || states.empty()) {
        m_emptyAt = isEmpty ? std::optional(round.now) : std::nullopt;
        return m_found.forget();
    }

    const qint64 limit = m_limit.next(m_found, round.now);
    const auto waiting =
        std::count_if(states.begin(), states.end(), [](auto& each) { return each.state == StateFilter::Waiting; });
    const bool readsAll =
        isScannable || (isCounted && unfinished < limit && waiting == std::ssize(table.layout.waitingKinds()));
    // An important check waits for its first reading, so that does not queue behind every table's other details.
    m_found.purpose = m_found.hasRun() || !readsAll ? Purpose::Detail : Purpose::Count;
    m_found.offer(
        round, changes,
        [&table, states, isScannable, readsAll, limit] {
            return Query<Found>{{{{sqlOf(table.dialect).attempts(table, states, isScannable, limit)}},
                                 isScannable ? Planner::Free : Planner::IndexesOnly,
                                 detailTimeLimit},
                                [queue = table.defaultQueue, readsAll, limit](const Reply& reply) {
                                    return parse(reply.rows(), queue, readsAll ? Quality::Exact : Quality::AtLeast,
                                                 limit);
                                }};
        },
        [this](const Found& found, const Reply& reply) {
            // A running job becomes stuck while nothing is written.
            if (!found.byQueue.empty())
                m_found.expireAt(reply.at + 20s);
        });
}

void AttemptReader::complete(const QueueTable& table, QueueStats& queue, Instant now) const
{
    const JobColumns& jobs = table.layout.jobs;
    const auto emptyAt = m_found.answer().isKnown() || !m_found.failure().isEmpty() ? std::nullopt : m_emptyAt;
    const Reading<Found> empty({}, Quality::Exact, emptyAt.value_or(now));
    const Reading<Found>& answer = emptyAt ? empty : m_found.answer();
    const Instant at = emptyAt.value_or(m_found.trueAt());
    if (!readsAttempts(jobs)) {
        queue.attempts = Reading<Attempts>::notApplicable("the table does not count attempts");
    } else if (!answer.isKnown() || now - at > oldestUsefulFigure) {
        queue.attempts = Reading<Attempts>::unavailable(answer.isKnown() ? "they have not been read lately"
                                                        : m_isOutOfReach ? "the table is too large to read every job"
                                                                         : answer.reason());
        queue.retrying = Count::unavailable(queue.attempts.reason());
    } else {
        const auto entry = answer->byQueue.find(queue.id.name);
        OfQueue own = entry == answer->byQueue.end() ? OfQueue() : entry->second;
        own.attempts.fetchSkipsUnclaimable = !table.layout.unclaimableStopsFetch;
        queue.attempts = {own.attempts, answer->quality, at};
        queue.retrying = {own.retrying, answer->quality, at};
        if (own.oldestRetrying || own.retrying == 0)
            queue.oldestRetrying = {own.oldestRetrying ? *own.oldestRetrying + (at - answer.readAt()) : 0s,
                                    answer->quality, at};
    }
    if (!jobs.attempts)
        queue.retrying = Count::notApplicable("the table does not count attempts");
}

void AttemptReader::addBlindSpots(const QueueTable& table, std::vector<BlindSpot>& blindSpots) const
{
    if (const QString& why = m_found.failure(); !why.isEmpty())
        blindSpots.push_back(
            BlindSpot{"the attempts of " + table.name, why}.preventing("retry-storm", m_found.keepsFailing()));
}

} // namespace qs
