#pragma once

#include "models/stores/counts/counted.h"

#include <deque>

namespace qs {

/// Works out each queue's rates from successive exact counts: what was ready, plus what has come due, less what is
/// ready now, was taken. A job that comes and goes between two counts is missed, so the rates are lower bounds.
class FlowMeter
{
public:
    /// Gives the queues their rates. The times are by the server's clock and by ours.
    void measure(Counted& counted, double serverTime, Instant at);

    /// When the count before was made, by the server's clock; far ahead if there was none.
    double lastCountAt() const { return m_lastCountAt.value_or(1e11); }

private:
    struct Step {
        Instant at;
        qint64 ready = 0;
        /// Since the first step.
        qint64 in = 0;
        qint64 out = 0;
    };

    std::optional<double> m_lastCountAt;
    /// Set if the count before would have met every queue that had a ready job.
    std::optional<Instant> m_sawAllAt;
    std::map<QString, std::deque<Step>> m_steps;
};

} // namespace qs
