#include "views/oncallbar.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace qs {

OnCallBar::OnCallBar(Notifier& notifier)
    : m_notifier(notifier), m_acknowledge(new QAction("&Acknowledge", this)), m_silence(new QMenu("&Silence", this)),
      m_acknowledgeButton(new QPushButton), m_silenceButton(new QPushButton)
{
    m_acknowledge->setShortcut(QKeySequence("Ctrl+K"));
    connect(m_acknowledge, &QAction::triggered, this, [this] {
        if (m_source)
            m_notifier.acknowledge(*m_source);
    });
    const std::pair<const char*, Seconds> lengths[]{{"For 15 minutes", 15min},
                                                    {"For 1 hour", 1h},
                                                    {"For 4 hours", 4h},
                                                    {"For 24 hours", 24h},
                                                    {"End the silence", 0s}};
    for (const auto& [label, span] : lengths) {
        m_endSilence = m_silence->addAction(label, this, [this, length = span] {
            if (m_source)
                m_notifier.silence(*m_source, length);
        });
        m_endSilence->setObjectName(label);
    }
    m_acknowledgeButton->setObjectName("acknowledge");
    m_acknowledgeButton->setToolTip("Sends no more notices of this source's present incidents, but for their end");
    connect(m_acknowledgeButton, &QPushButton::clicked, m_acknowledge, &QAction::trigger);
    m_silenceButton->setObjectName("silence");
    m_silenceButton->setMenu(m_silence);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_acknowledgeButton);
    layout->addWidget(m_silenceButton);
    connect(&notifier, &Notifier::changed, this, &OnCallBar::refresh);
    refresh();
}

void OnCallBar::display(const Source& source)
{
    m_source = source;
    refresh();
}

void OnCallBar::addTo(QMenu& menu) const
{
    menu.addAction(m_acknowledge);
    menu.addMenu(m_silence);
}

void OnCallBar::refresh()
{
    const bool waiting = m_source && m_notifier.incidentCount(*m_source, false) > 0;
    const bool taken = m_source && m_notifier.incidentCount(*m_source, true) > 0;
    const auto until = m_source ? m_notifier.silencedUntil(*m_source) : std::nullopt;
    m_acknowledge->setEnabled(waiting);
    m_acknowledgeButton->setEnabled(waiting);
    m_acknowledgeButton->setVisible(waiting || taken);
    m_acknowledgeButton->setText(waiting ? "Acknowledge" : "Acknowledged");
    m_silenceButton->setText(until ? "Silenced until " + formatClock(*until) : "Silence");
    m_endSilence->setEnabled(until.has_value());
}

} // namespace qs
