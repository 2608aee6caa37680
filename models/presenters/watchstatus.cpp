#include "models/presenters/watchstatus.h"

namespace qs {

static QString describeCost(const WatchCost& cost)
{
    if (!cost.coreShare.isKnown())
        return "The cost of watching is not known yet";
    return say("Watching takes %1 of a server core (limit %2%)%3",
               withQuality(cost.coreShare.quality(), QString::number(cost.coreShare.value() * 100, 'f', 1) + '%'),
               QString::number(cost.allowedShare * 100, 'g', 3),
               cost.isRationed ? "; some figures are read less often" : "");
}

QString watchStatus(const SourceView& monitor)
{
    if (!monitor.isLive())
        return "Not live";
    const QString access = monitor.source().readOnly ? "Actions are off · " : "";
    const QString route =
        monitor.origin().serve() ? say("From serve at %1 · ", monitor.origin().serve()->displayName()) : "";
    return say("%1%2 · read at %3", route + access, describeCost(monitor.latest().cost),
               formatClock(monitor.latest().at));
}

} // namespace qs
