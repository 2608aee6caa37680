#pragma once

#include "models/config/proposal.h"
#include "models/sample/jobs.h"
#include "models/sample/sample.h"
#include "models/stores/ratemeter.h"

namespace qs {

/// The share of a core that a running total of server time has taken over the last minute.
class CostMeter
{
public:
    Rate add(Seconds total, Seconds now)
    {
        const Rate micros = m_meter.add(std::llround(total.count() * 1e6), now);
        return micros.isKnown() ? Rate::estimate(micros.value() / 1e6) : micros;
    }

private:
    RateMeter m_meter{1min};
};

/// Reads one source. It is used on one thread, never the GUI's.
class Store
{
public:
    virtual ~Store() = default;

    /// Connects if need be and polls once. Failures are part of the sample.
    virtual Sample poll() = 0;

    /// Waits for the next poll, looking out meanwhile for what is too brief for a poll to see.
    virtual void rest(Seconds length) = 0;

    /// Answers the Jobs page; throws an Error if it cannot.
    virtual JobPage browse(const JobQuery& query) = 0;
    /// Tables that could be watched too; throws an Error if it cannot look.
    virtual std::vector<Proposal> candidates() { throw Error("Other tables can be watched on PostgreSQL only."); }
};

} // namespace qs
