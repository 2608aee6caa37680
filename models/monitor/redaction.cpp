#include "models/monitor/redaction.h"

namespace qs {

template <typename T, typename Change>
static void amend(Reading<T>& reading, Change change)
{
    if (!reading.isKnown())
        return;
    T value = reading.value();
    change(value);
    reading = {std::move(value), reading.quality(), reading.readAt()};
}

static void forgetQueries(ServerHealth& health)
{
    for (auto* sessions : {&health.sessions, &health.subtransactions.overflowed}) {
        amend(*sessions, [](std::vector<Session>& all) {
            for (Session& session : all)
                session.query.clear();
        });
    }
    amend(health.horizon, [](Horizon& horizon) {
        for (HorizonHolder& holder : horizon.holders) {
            if (holder.session)
                holder.session->query.clear();
        }
    });
}

void redactForPublic(Sample& sample)
{
    // A server's message may quote a value or a role.
    const QString withheld = "the reason is hidden on this public screen";
    if (!sample.isConnected())
        sample.connectionError = withheld;
    for (BlindSpot& spot : sample.blindSpots)
        spot = {spot.what, withheld};

    if (sample.serverHealth)
        forgetQueries(*sample.serverHealth);
    for (TableStats& table : sample.tables) {
        table.error = table.error.isEmpty() ? QString() : withheld;
        amend(table.readLoad, [](ReadLoad& load) { load.statement.clear(); });
    }
    for (QueueStats& queue : sample.queues) {
        queue.errors.clear();
        if (!queue.times.isKnown())
            queue.times = Reading<QueueTimes>::notApplicable(withheld);
        if (!queue.ready.isKnown())
            queue.ready = Count::unavailable(withheld);
        for (JobGroup& group : queue.blockers)
            group.waitsFor = "something that is hidden on this public screen";
        for (JobGroup& group : queue.unaccountedGroups)
            group.status = withheld;
        amend(queue.attempts, [](Attempts& attempts) {
            for (const auto role : Attempts::named) {
                if (auto& job = attempts.*role)
                    job->error = job->remark = role == &Attempts::unclaimable ? "cannot be claimed" : "";
            }
        });
        for (HeldKey& held : queue.heldKeys)
            held.key = "…";
        for (GroupDepth& group : queue.deepestGroups)
            group.name = group.deepestPart = "…";
    }
}

} // namespace qs
