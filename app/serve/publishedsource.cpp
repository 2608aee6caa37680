#include "app/serve/publishedsource.h"

#include "models/files/files.h"

namespace qs {

// HTTP's "deflate" is what qCompress() writes after the length.
EncodedMessage::EncodedMessage(const QByteArray& json) : plain(json), deflated(qCompress(json, 1).mid(4)) {}

PublishedSource::PublishedSource(const Fleet& fleet, const SourceView& monitor, bool isPublic)
    : m_fleet(fleet), m_monitor(monitor), m_listed{digestOf(monitor.location()), monitor.source().name,
                                                   isPublic ? "hidden" : monitor.location()}
{
    connect(&monitor, &SourceView::updated, this, &PublishedSource::noteChange);
    if (fleet.notifier()) {
        connect(fleet.notifier(), &Notifier::changed, this, [this] {
            if (m_fleet.onCall(m_monitor) != m_onCall)
                noteChange();
        });
    }
}

void PublishedSource::noteChange()
{
    m_onCall = m_fleet.onCall(m_monitor);
    ++m_listed.liveRevision;
    m_live.reset();

    double stamp = 0;
    qint64 closed = 0;
    for (const Alert* alert : m_monitor.allAlerts()) {
        closed += alert->isOpen() ? 0 : 1;
        stamp += epochSeconds(alert->closedAt.value_or(Instant()));
    }
    for (const Marker& marker : m_monitor.marks())
        stamp += epochSeconds(marker.at);
    QString now = say("%1 %2 %3", closed, QString::number(stamp, 'f', 3), m_monitor.journal().reason());
    if (m_monitor.journal().isKnown()) {
        for (const JournalEntry& entry : m_monitor.journal().value())
            now += entry.run + statusName(entry.result.status);
    }
    if (std::exchange(m_pastStamp, now) != now) {
        ++m_listed.pastRevision;
        m_past.reset();
    }
}

const EncodedMessage& PublishedSource::live()
{
    if (m_live)
        return *m_live;
    LiveState state{.sample = m_monitor.latest(),
                    .isLive = m_monitor.isLive(),
                    .heardAt = m_monitor.now() - m_monitor.silentFor(),
                    .startedAt = m_monitor.watchedSince(),
                    .interval = m_monitor.interval(),
                    .verdict = m_monitor.verdict(),
                    .onCall = m_onCall,
                    .showsServerHealth = m_monitor.capabilities().showsServerHealth,
                    .keepsHistory = m_monitor.capabilities().keepsHistory};
    std::ranges::copy_if(m_monitor.alerts(), std::back_inserter(state.openAlerts), &Alert::isOpen);
    for (const QueueId& queue : m_monitor.queues())
        state.queues.push_back({queue, m_monitor.healthOf(queue), m_monitor.waitTargetOf(queue)});
    return m_live.emplace(encodeMessage(state));
}

const EncodedMessage& PublishedSource::past()
{
    if (m_past)
        return *m_past;
    PastState state{.journal = m_monitor.journal(), .marks = m_monitor.marks()};
    for (const Alert* alert : m_monitor.allAlerts()) {
        if (!alert->isOpen())
            state.closedAlerts.push_back(*alert);
    }
    return m_past.emplace(encodeMessage(state));
}

} // namespace qs
