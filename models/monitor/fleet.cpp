#include "models/monitor/fleet.h"

namespace qs {

SourceMonitor& Fleet::add(Source source, const Config& config)
{
    const auto isTaken = [&](const auto& monitor) { return monitor->source().name == source.name; };
    const QString wanted = source.name;
    for (int copy = 2; std::any_of(m_monitors.begin(), m_monitors.end(), isTaken); ++copy)
        source.name = say("%1 (%2)", wanted, copy);

    SourceMonitor* monitor =
        m_monitors.emplace_back(std::make_unique<SourceMonitor>(std::move(source), config, m_watch)).get();
    connect(monitor, &SourceMonitor::updated, this, [this, monitor] { emit updated(monitor); });
    emit updated(monitor);
    return *monitor;
}

} // namespace qs
