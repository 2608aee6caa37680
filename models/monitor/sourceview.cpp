#include "models/monitor/sourceview.h"

#include "models/figures/format.h"

#include <algorithm>

namespace qs {

const Alert* SourceView::alert(const QString& id) const
{
    const auto all = allAlerts();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Alert* each) { return id.startsWith(each->rule) && each->id() == id; });
    return found == all.end() ? nullptr : *found;
}

QString whyBlind(const SourceView& monitor)
{
    if (!monitor.isLive() && monitor.latest().isConnected())
        return "the server is not answering";
    if (QString why = whyBlind(monitor.latest()); !why.isEmpty())
        return why;
    const Verdict verdict = monitor.verdict();
    if (verdict.isInDoubt && !verdict.blindSpots.empty())
        return say("cannot see %1: %2", verdict.blindSpots.front().what, verdict.blindSpots.front().why);
    return verdict.isInDoubt || verdict.health == Health::Unknown ? verdict.headline : QString();
}

QString whyUnseen(const SourceView& monitor)
{
    const Verdict verdict = monitor.verdict();
    return !monitor.isLive() || (verdict.isInDoubt && !verdict.mayPass) ? whyBlind(monitor) : QString();
}

} // namespace qs
