#pragma once

#include "models/monitor/notifier.h"
#include "models/monitor/sourceview.h"
#include "models/monitor/watchstyle.h"
#include "models/remote/protocol.h"

#include <QPointer>
#include <QTimer>

#include <memory>
#include <vector>

namespace qs {

class Recorder;
class RemoteMonitor;
class ServeLink;
struct ServeUpdate;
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
    void sendNotices(bool hasDesktop, const QUrl& serveAddress = {});

    /// Throws an Error past the limit of sources. The address of a `serve` brings all its sources, once it answers.
    SourceView& add(Source source);
    /// The same with a config of its own, for callers that also drive the monitor. Its own recorder must outlive it.
    SourceMonitor& addMonitor(Source source, const Config& config, Recorder* ownRecorder = nullptr);
    void remove(const SourceView* monitor);
    /// Takes the sources, systems, thresholds and webhooks of a config that has just been saved.
    void adopt(const Config& saved);

    /// Does it here, or sends it to the source's `serve`. Throws an Error if it is past a limit.
    void perform(const SourceView& monitor, const SourceCommand& command);
    OnCallState onCall(const SourceView& monitor) const;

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
    /// A source is no longer watched from here, since a `serve` shows it.
    void yielded(const QString& explanation);
    /// Something that was asked of a `serve` did not get through.
    void failed(const QString& why);

private:
    void checkProblems();
    void show(SourceView* monitor);
    RemoteMonitor& addRemote(ServeLink& link);
    void takeUpdate(ServeLink& link, ServeUpdate update);
    void dropRemotes(const std::function<bool(const RemoteMonitor&)>& isMeant);
    /// Gives the notifier the config's webhooks, and again once the keychain has given their secrets.
    void passOnWebhooks();
    /// A database that an attached `serve` shows is not watched from here too.
    void yieldToServes();
    /// Watches again those that no `serve` shows any more.
    void resumeYielded();

    Config m_config;
    WatchStyle m_style;
    QStringList m_reported;
    std::unique_ptr<Recorder> m_recorder;
    std::unique_ptr<Notifier> m_notifier;
    std::vector<std::unique_ptr<SourceMonitor>> m_monitors;
    std::vector<std::unique_ptr<ServeLink>> m_links;
    std::vector<std::unique_ptr<RemoteMonitor>> m_remotes;
    /// Both kinds of monitor, as views see them.
    std::vector<SourceView*> m_views;
    /// Those that are left to a `serve`, each with the view that stands for it.
    std::vector<std::pair<Source, QPointer<RemoteMonitor>>> m_yielded;
    std::unique_ptr<Thread> m_secretFetch;
    QTimer m_secretRetry;
};

} // namespace qs
