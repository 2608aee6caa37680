#include "models/stores/counts/flowmeter.h"

namespace qs {

void FlowMeter::measure(Counted& counted, double serverTime, Instant at)
{
    constexpr Seconds window = 10s;
    const bool seesAll = counted.others.ready.isExact();
    // A queue that has just drained has no row left to name it.
    for (const auto& [name, steps] : m_steps) {
        if (seesAll && (steps.back().ready > 0 || steps.back().out > steps.front().out))
            counted.queues.try_emplace(name, counted.others);
    }

    std::map<QString, std::deque<Step>> kept;
    for (auto& [name, queue] : counted.queues) {
        if (!queue.ready.isExact())
            continue;
        std::deque<Step>& steps = kept[name] = std::move(m_steps[name]);
        if (steps.empty() && m_sawAllAt)
            steps.push_back({*m_sawAllAt});
        Step step{at, queue.ready.value()};
        if (!steps.empty()) {
            const Step& last = steps.back();
            const qint64 growth = step.ready - last.ready;
            const qint64 out = std::max({qint64(0), counted.cameDue[name] - growth, counted.finished[name]});
            step.out = last.out + out;
            step.in = last.in + std::max(counted.cameDue[name], growth + out);
        }
        steps.push_back(step);
        // Where counts are far apart, a short window says more about the present than a long one.
        while (steps.size() > 2 && (at - steps[1].at >= window || at - steps[0].at > window * 1.5))
            steps.pop_front();

        const double span = (at - steps.front().at).count();
        if (span <= 0 || queue.jobsIn.isKnown())
            continue;
        queue.jobsIn = {static_cast<double>(step.in - steps.front().in) / span, Quality::AtLeast, at};
        queue.jobsOut = {static_cast<double>(step.out - steps.front().out) / span, Quality::AtLeast, at};
        // The rates fall as the window moves on.
        if (queue.jobsIn.value() + queue.jobsOut.value() > 0)
            counted.holdsFor = 0s;
    }
    if (seesAll && m_lastCountAt && !counted.others.jobsIn.isKnown())
        counted.others.jobsIn = counted.others.jobsOut = {0, Quality::AtLeast, at};
    m_steps = std::move(kept);
    m_lastCountAt = serverTime;
    m_sawAllAt = seesAll ? std::optional(at) : std::nullopt;
}

} // namespace qs
