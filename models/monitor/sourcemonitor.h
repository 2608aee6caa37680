#pragma once

#include "models/monitor/pollthread.h"
#include "models/monitor/recorder.h"
#include "models/monitor/sourceview.h"
#include "models/monitor/watchstyle.h"

#include <QHash>
#include <QTimer>

namespace qs {

/// Watches one source: polls it on a thread of its own, and keeps its history and alerts on this one.
class SourceMonitor : public SourceView
{
    Q_OBJECT
public:
    /// The recorder, if there is one, must outlive it.
    SourceMonitor(Source source, const Config& config, const WatchStyle& style = {}, Recorder* recorder = nullptr);

    /// Takes one sample in, as from the poller.
    void accept(Sample sample);
    /// Shows it at once, and keeps it in the history.
    void mark(const Marker& marker);
    /// Takes its thresholds, descriptions and budget.
    void adopt(const Config& config);
    /// For one that does not poll: makes it the public view of another, which must outlive it. It judges the public
    /// part of that one's samples, and keeps its own alerts in that one's history file.
    void mirror(const SourceMonitor& watched);

    /// Null where no history is kept.
    Recorder* recorder() const { return m_recorder; }

    const Source& source() const override { return m_source; }
    Capabilities capabilities() const override;
    Seconds interval() const override { return m_interval; }
    Instant now() const override { return m_style.clock->now(); }
    Instant watchedSince() const override;
    const History& history() const override { return m_history; }
    const std::vector<QueueId>& queues() const override;
    const Reading<std::vector<JournalEntry>>& journal() const override { return m_journal; }
    const std::vector<Alert>& alerts() const override { return m_alerts.alerts(); }
    std::vector<const Alert*> allAlerts() const override;
    bool isLive() const override;
    Seconds silentFor() const override { return now() - m_heardAt; }
    Verdict verdict() const override;
    Health healthOf(const QueueId& queue) const override;
    std::optional<WaitTarget> waitTargetOf(const QueueId& queue) const override;
    const std::vector<Marker>& marks() const override { return m_marks; }
    bool hasReadPast() const override { return m_past.has_value(); }
    bool hasLostPolls() const override { return m_recorder && m_recorder->hasLostPolls(); }
    void recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                std::function<void(StoredHistory)> take) const override;
    void recallTimes(const QueueId& queue, TimeRange range, QObject* context,
                     std::function<void(TimesByKind)> take) const override;
    SourceRequest searchJobs(const JobSearch& search, ResultHandler<JobMatches> answer) const override;
    SourceRequest readJob(const JobRef& job, bool withPayload, ResultHandler<JobDetail> answer) const override;
    SourceRequest findOtherTables(ResultHandler<std::vector<Proposal>> answer) const override;

private:
    void startPolling();
    /// Adds it to the history, runs the rules, and records the outcome.
    void judge(Sample sample);
    /// Adds those that it does not have yet.
    void takeMarks(const std::vector<Marker>& markers);
    void readMarks();
    /// Of a public view: the history file, and what it has of this source.
    Recorder* mirroredRecorder() const { return m_mirrored ? m_mirrored->m_recorder : nullptr; }
    void readMirroredPast(Recorder& recorder);
    void takeMirroredUpdate();

    /// The alerts that the history file should get anew.
    std::vector<Alert> takeUnrecordedAlerts();
    /// The next sample should have come by now.
    bool isOverdue() const;
    /// Not even a part of it has.
    bool isSilent() const;
    Attention attention() const;

    Source m_source;
    std::vector<SystemDescription> m_systems;
    BudgetShares m_shares;
    Seconds m_interval;
    WatchStyle m_style;
    History m_history;
    AlertBook m_alerts;
    Reading<std::vector<JournalEntry>> m_journal;
    std::vector<Marker> m_marks;
    Recorder* m_recorder;
    /// Its recorder is not taken for this one's own, so that no read of the file is public unless it says so.
    const SourceMonitor* m_mirrored = nullptr;
    /// Where an earlier run left figures just before this one began.
    std::optional<Instant> m_storedSince;
    std::optional<Past> m_past;
    /// By id: when each open alert was last recorded, and at which level.
    QHash<QString, std::pair<Instant, Severity>> m_recordedAlerts;
    Seconds m_acceptedAt{};
    Instant m_heardAt = m_style.clock->now();
    QTimer m_staleTimer;
    std::unique_ptr<PollThread> m_poller;
};

} // namespace qs
