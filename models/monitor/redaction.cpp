#include "models/monitor/redaction.h"

namespace qs {

void redactForPublic(Sample& sample)
{
    // A server's message may quote a value or a role.
    const QString withheld = "see a desk window for why";
    if (!sample.isConnected())
        sample.connectionError = withheld;
    for (BlindSpot& spot : sample.blindSpots)
        spot = {spot.what, withheld};

    if (sample.sessions.isKnown()) {
        std::vector<Session> sessions = sample.sessions.value();
        for (Session& session : sessions)
            session.query.clear();
        sample.sessions = {sessions, sample.sessions.quality(), sample.sessions.readAt()};
    }
    for (TableStats& table : sample.tables)
        table.error = table.error.isEmpty() ? QString() : withheld;
    for (QueueStats& queue : sample.queues) {
        queue.errors.clear();
        if (!queue.ready.isKnown())
            queue.ready = Count::unavailable(withheld);
        for (HeldKey& held : queue.heldKeys)
            held.key = "…";
        for (GroupDepth& group : queue.deepestGroups)
            group.name = group.deepestPart = "…";
    }
}

} // namespace qs
