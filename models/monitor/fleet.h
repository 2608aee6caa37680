#pragma once

#include "models/monitor/sourcemonitor.h"

namespace qs {

/// Every source being watched. Each has its own thread, so a slow one delays no other.
class Fleet : public QObject
{
    Q_OBJECT
public:
    explicit Fleet(Config config, std::optional<Seconds> watch = {}) : m_config(std::move(config)), m_watch(watch) {}

    SourceMonitor& add(Source source) { return add(std::move(source), m_config); }
    SourceMonitor& add(Source source, const Config& config);

    const Config& config() const { return m_config; }
    const std::vector<std::unique_ptr<SourceMonitor>>& monitors() const { return m_monitors; }

signals:
    void updated(qs::SourceMonitor* monitor);

private:
    Config m_config;
    std::optional<Seconds> m_watch;
    std::vector<std::unique_ptr<SourceMonitor>> m_monitors;
};

} // namespace qs
