#pragma once

#include "models/actions/journal.h"
#include "models/alerts/verdict.h"
#include "models/monitor/backgroundthread.h"
#include "models/monitor/recorder.h"
#include "models/monitor/source.h"

#include <QHash>
#include <QTimer>

namespace qs {

struct WatchStyle {
    /// Of a watch that has an end; hold times shrink to fit it.
    std::optional<Seconds> length;
    /// For a screen that anyone can see: samples lose their private text as they are read.
    bool isPublic = false;
    /// Without, it shows only what the history file holds.
    bool polls = true;
};

/// Watches one source: polls it on a thread of its own, and keeps its history and alerts on this one.
class SourceMonitor : public QObject
{
    Q_OBJECT
public:
    /// The recorder, if there is one, must outlive it.
    SourceMonitor(Source source, const Config& config, WatchStyle style = {}, Recorder* recorder = nullptr);

    /// Takes one sample in, as from the poller.
    void accept(Sample sample);
    void stop();
    /// Takes its thresholds, and any description that was added.
    void adopt(const Config& config);

    const Source& source() const { return m_source; }
    const std::vector<SystemDescription>& systems() const { return m_systems; }
    Seconds interval() const { return m_interval; }
    const History& history() const { return m_history; }
    const Sample& latest() const { return m_history.latest(); }
    const AlertBook& alertBook() const { return m_alerts; }
    const std::vector<Alert>& alerts() const { return m_alerts.alerts(); }

    /// This watch's alerts and then the history file's, valid until the next update.
    std::vector<const Alert*> allAlerts() const;
    /// Null if there is none with that id.
    const Alert* alert(const QString& id) const;
    /// Those last seen, or before that the history file's.
    const std::vector<QueueId>& queues() const;
    /// Null where no history is kept.
    Recorder* recorder() const { return m_recorder; }
    bool hasReadPast() const { return m_past.has_value(); }
    /// The actions run on this database, from here or from the command line.
    const Reading<std::vector<JournalEntry>>& journal() const { return m_journal; }

    /// Whether the latest sample is connected and recent enough to pass for the present.
    bool isLive() const;
    /// Since the last sample that had a connection, or since the start.
    Seconds silentFor() const { return clockNow() - m_heardAt; }
    Verdict verdict() const;
    Health healthOf(const QueueId& queue) const;

signals:
    /// A sample arrived, or one is overdue.
    void updated();

private:
    void startPolling();

    /// The alerts that the history file should get anew.
    std::vector<Alert> takeUnrecordedAlerts();
    bool isStale() const;

    Source m_source;
    std::vector<SystemDescription> m_systems;
    Seconds m_interval;
    History m_history;
    AlertBook m_alerts;
    Reading<std::vector<JournalEntry>> m_journal;
    bool m_isPublic;
    Recorder* m_recorder;
    std::optional<Past> m_past;
    /// By id: when each open alert was last recorded, and at which level.
    QHash<QString, std::pair<Instant, Severity>> m_recordedAlerts;
    Seconds m_acceptedAt{};
    Instant m_heardAt = clockNow();
    QTimer m_staleTimer;
    std::unique_ptr<BackgroundThread> m_poller;
};

} // namespace qs
