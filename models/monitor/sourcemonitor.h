#pragma once

#include "models/actions/journal.h"
#include "models/alerts/verdict.h"
#include "models/monitor/source.h"
#include "models/monitor/worker.h"

#include <QTimer>

namespace qs {

/// Watches one source: polls it on a thread of its own, and keeps its history and alerts on this one.
class SourceMonitor : public QObject
{
    Q_OBJECT
public:
    /// With a watch length, hold times shrink to fit it.
    SourceMonitor(Source source, const Config& config, std::optional<Seconds> watch = {});

    const Source& source() const { return m_source; }
    const std::vector<SystemDescription>& systems() const { return m_systems; }
    Seconds interval() const { return m_interval; }
    const History& history() const { return m_history; }
    const Sample& latest() const { return m_history.latest(); }
    const AlertBook& alertBook() const { return m_alerts; }
    const std::vector<Alert>& alerts() const { return m_alerts.alerts(); }

    /// The actions run on this database, from here or from the command line.
    const Reading<std::vector<JournalEntry>>& journal() const { return m_journal; }

    /// Whether the latest sample is connected and recent enough to pass for the present.
    bool isLive() const;
    Verdict verdict() const;
    Health healthOf(const QueueId& queue) const;

signals:
    /// A sample arrived, or one is overdue.
    void updated();

private:
    void accept(Sample sample);
    bool isStale() const;

    Source m_source;
    std::vector<SystemDescription> m_systems;
    Seconds m_interval;
    History m_history;
    AlertBook m_alerts;
    Reading<std::vector<JournalEntry>> m_journal;
    QTimer m_staleTimer;
    std::unique_ptr<Worker> m_poller;
};

} // namespace qs
