#include "models/presenters/watchstatus.h"

namespace qs {

static QString describeCost(const SourceView& monitor)
{
    const WatchCost& cost = monitor.latest().cost;
    if (!cost.coreShare.isKnown())
        return "The cost of watching is not known yet";
    const QString share =
        withQuality(cost.coreShare.quality(), QString::number(cost.coreShare.value() * 100, 'f', 1) + '%');
    const QString limit = QString::number(cost.allowedShare * 100, 'g', 3) + '%';
    const char* rationed = cost.isRationed ? "; some figures are read less often" : "";
    if (cost.coreShare.value() <= cost.allowedShare)
        return say("Watching takes %1 of a server core (limit %2)%3", share, limit, rationed);
    // The share is the mean of the last minute.
    if (monitor.latest().at - monitor.watchedSince() <= 1min)
        return say("Watching has taken %1 of a server core so far. The limit of %2 does not apply to the first reading",
                   share, limit);
    return say("Watching took %1 of a server core in the last minute, more than its present limit of %2%3", share,
               limit, rationed);
}

QString watchStatus(const SourceView& monitor)
{
    if (!monitor.isLive())
        return "Not live";
    const QString access = monitor.source().readOnly ? "Actions are off · " : "";
    const QString route =
        monitor.origin().serve() ? say("From serve at %1 · ", monitor.origin().serve()->displayName()) : "";
    return say("%1%2 · read at %3", route + access, describeCost(monitor), formatClock(monitor.latest().at));
}

} // namespace qs
