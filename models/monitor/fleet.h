#pragma once

#include "models/monitor/notifier.h"
#include "models/monitor/sourceview.h"
#include "models/monitor/watchstyle.h"

#include <memory>
#include <vector>

namespace qs {

class Recorder;
class SourceMonitor;

/// Every source being watched. Each has its own thread, so a slow one delays no other.
class Fleet : public QObject
{
    Q_OBJECT

public:
    explicit Fleet(Config config, WatchStyle style = {});
    ~Fleet() override;

    /// These apply to the sources added afterwards.
    void keepHistory();
    void sendNotices(bool hasDesktop);

    /// Throws an Error past the limit of sources.
    SourceView& add(Source source);
    /// The same with a config of its own, for callers that also drive the monitor. Its own recorder must outlive it.
    SourceMonitor& addMonitor(Source source, const Config& config, Recorder* ownRecorder = nullptr);
    void remove(const SourceView* monitor);
    /// Takes the sources, systems and thresholds of a config that has just been saved.
    void adopt(const Config& saved);

    const Config& config() const { return m_config; }
    const std::vector<SourceView*>& monitors() const { return m_views; }
    /// Null unless notices are sent.
    Notifier* notifier() const { return m_notifier.get(); }
    /// What is wrong with Queuescope itself: its config, history and webhooks.
    QStringList problems() const;
    /// Empty while the history file works, or none is kept.
    QString historyProblem() const;

signals:
    /// Null when a source was removed.
    void updated(qs::SourceView* monitor);
    void problemsChanged();

private:
    void checkProblems();

    Config m_config;
    WatchStyle m_style;
    QStringList m_reported;
    std::unique_ptr<Recorder> m_recorder;
    std::unique_ptr<Notifier> m_notifier;
    std::vector<std::unique_ptr<SourceMonitor>> m_monitors;
    /// The same monitors, as views see them.
    std::vector<SourceView*> m_views;
};

} // namespace qs
