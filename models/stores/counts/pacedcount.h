#pragma once

#include "models/stores/counts/flowmeter.h"
#include "models/stores/pacedquery.h"

namespace qs {

/// A recurring count of jobs, which is not made again while neither the rows nor the time have changed its figures.
class PacedCount : public PacedQuery<Counted>
{
public:
    using PacedQuery::PacedQuery;

    /// `make` gets the time of the count before, in seconds since 1970 by the server's clock.
    void offerCount(Round& round, const Changes& changes, const std::function<Query<Counted>(double)>& make)
    {
        offer(
            round, changes, [this, make] { return make(m_flow.lastCountAt()); },
            [this](Counted& counted, const Reply& reply) {
                m_flow.measure(counted, reply.serverTime, reply.at);
                if (counted.holdsFor < Seconds::max())
                    expireAt(reply.at + counted.holdsFor - 100ms);
            });
    }

    /// As of the latest time at which they were known to be true; none if that is too long ago to be of use.
    Counted figures(Instant now) const
    {
        return answer().isKnown() && now - trueAt() < oldestUsefulFigure
                   ? answer()->carried(answer().readAt(), trueAt())
                   : Counted();
    }

    /// By the server's clock.
    double lastCountAt() const { return m_flow.lastCountAt(); }

private:
    FlowMeter m_flow;
};

} // namespace qs
