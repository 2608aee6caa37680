#pragma once

#include "models/monitor/notifier.h"
#include "models/monitor/sourcemonitor.h"

namespace qs {

/// Every source being watched. Each has its own thread, so a slow one delays no other.
class Fleet : public QObject
{
    Q_OBJECT

public:
    explicit Fleet(Config config, WatchStyle style = {}) : m_config(std::move(config)), m_style(style) {}
    ~Fleet() override;

    /// These apply to the sources added afterwards.
    void keepHistory();
    void sendNotices(bool hasDesktop);

    /// Throws an Error past the limit of sources.
    SourceMonitor& add(Source source) { return add(std::move(source), m_config); }
    SourceMonitor& add(Source source, const Config& config);
    void remove(const SourceMonitor* monitor);
    /// Takes the sources, systems and thresholds of a config that has just been saved.
    void adopt(const Config& saved);

    const Config& config() const { return m_config; }
    const std::vector<std::unique_ptr<SourceMonitor>>& monitors() const { return m_monitors; }
    /// Null unless notices are sent.
    Notifier* notifier() const { return m_notifier.get(); }
    /// What is wrong with Queuescope itself: its config, history and webhooks.
    QStringList problems() const;

signals:
    /// Null when a source was removed.
    void updated(qs::SourceMonitor* monitor);
    void problemsChanged();

private:
    void checkProblems();

    Config m_config;
    WatchStyle m_style;
    QStringList m_reported;
    std::unique_ptr<Recorder> m_recorder;
    std::unique_ptr<Notifier> m_notifier;
    std::vector<std::unique_ptr<SourceMonitor>> m_monitors;
};

} // namespace qs
