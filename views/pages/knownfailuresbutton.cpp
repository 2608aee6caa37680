#include "views/pages/knownfailuresbutton.h"

#include "models/alerts/knownfailures.h"
#include "models/figures/format.h"

namespace qs {

KnownFailuresButton::KnownFailuresButton()
{
    setObjectName("acceptFailures");
    connect(this, &QPushButton::clicked, this, &KnownFailuresButton::toggleKnown);
    hide();
}

std::vector<QueueStats> KnownFailuresButton::queuesWithFailures() const
{
    std::vector<QueueStats> queues;
    if (!m_selection.monitor || !m_selection.monitor->isLive())
        return queues;
    for (const QueueStats& queue : m_selection.monitor->latest().queues) {
        if (failuresOf(queue).ifKnown() > 0 && (!m_selection.queue || m_selection.queue == queue.id))
            queues.push_back(queue);
    }
    return queues;
}

void KnownFailuresButton::display(const Selection& selection)
{
    m_selection = selection;
    const std::vector<QueueStats> queues = queuesWithFailures();
    setVisible(!queues.empty());
    if (queues.empty())
        return;
    const auto known = KnownFailures::stillIn(selection.monitor->location(), selection.monitor->latest());
    qint64 jobs = 0;
    Quality quality = Quality::Exact;
    m_areAllKnown = true;
    for (const QueueStats& queue : queues) {
        const Count& failed = failuresOf(queue);
        jobs += failed.value();
        quality = std::max(quality, failed.quality());
        m_areAllKnown = m_areAllKnown && failed.value() <= known.value(queue.id);
    }
    const QString failures = withQuality(quality, formatCount(jobs, "failure"));
    setText(say(m_areAllKnown ? "Stop accepting %1" : "Accept %1 as known", failures));
    setToolTip(m_areAllKnown ? "They count in alerts and the verdict again"
                             : "All of them, whatever the search, leave alerts and the verdict until newer ones come. "
                               "No job is changed.");
}

void KnownFailuresButton::toggleKnown()
{
    if (!m_selection.monitor)
        return;
    try {
        KnownFailures known(m_selection.monitor->location());
        m_areAllKnown ? known.forget(queuesWithFailures())
                      : known.accept(queuesWithFailures(), m_selection.monitor->now());
        emit reported(m_areAllKnown ? "The failures count in the verdict again."
                                    : "The failures are accepted as known. No job was changed.");
    } catch (const Error& error) {
        emit reported(error.message());
    }
    display(m_selection);
}

} // namespace qs
