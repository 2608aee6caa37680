#include "models/monitor/redaction.h"
#include "models/monitor/sourcemonitor.h"

// The part of SourceMonitor that makes one the public view of another.
namespace qs {

/// The history file has its alerts under this name, apart from those that hold private text.
static QString publicRecordOf(const Source& source)
{
    return "public view of " + source.key();
}

void SourceMonitor::mirror(const SourceMonitor& watched)
{
    m_mirrored = &watched;
    connect(&watched, &SourceView::updated, this, &SourceMonitor::takeMirroredUpdate);
    if (Recorder* recorder = mirroredRecorder())
        readMirroredPast(*recorder);
}

void SourceMonitor::readMirroredPast(Recorder& recorder)
{
    // The mirrored one asked first, and so has its answer by then.
    recorder.readPast(publicRecordOf(m_source), this, [this, &recorder](Past past) {
        m_past = Past{.queues = m_mirrored->m_past.value_or(Past()).queues, .alerts = std::move(past.alerts)};
        if (!m_past->queues.empty()) {
            recorder.readArrivals(m_source.key(), now(), this,
                                  [this](const ArrivalProfiles& earlier) { m_history.remember(earlier); });
            const TimeRange lately{now() - Series::detailSpan, now()};
            recall(m_past->queues.front(), lately, 0s, this, [this](const StoredHistory& stored) {
                for (const auto& entry : stored.series) {
                    for (const Point& point : entry.second.over(stored.range, 100)) {
                        if (!point.isGap() && point.at >= stored.range.from)
                            m_storedSince = std::min(m_storedSince.value_or(point.at), point.at);
                    }
                }
            });
        }
        emit updated();
    });
}

void SourceMonitor::takeMirroredUpdate()
{
    const SourceMonitor& watched = *m_mirrored;
    if (watched.latest().at == latest().at)
        return emit updated();

    // Or it would take jobs that a user has just deleted for lost ones.
    if (const auto& journal = watched.m_journal; journal.isKnown() && !journal->empty())
        m_alerts.noteAction(journal->back().result.status == Result::Started ? watched.latest().at
                                                                             : journal->back().at);
    accept(publicPartOf(watched.latest()));
    for (const Marker& marker : watched.m_marks) {
        if (marker.alert.isEmpty() && !std::ranges::binary_search(m_marks, marker.at, {}, &Marker::at))
            takeMarks({{.at = marker.at, .label = "(words not shown)"}});
    }
    if (Recorder* recorder = mirroredRecorder()) {
        if (std::vector<Alert> changed = takeUnrecordedAlerts(); !changed.empty())
            recorder->record(publicRecordOf(m_source), {}, {.at = latest().at}, std::move(changed));
    }
}

Instant SourceMonitor::watchedSince() const
{
    return m_storedSince.value_or(m_history.startedAt());
}

} // namespace qs
