#include "views/oncallbar.h"

#include "models/presenters/table.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace qs {

/// For a menu or a button, where & marks a key.
static QString asCaption(const QString& text)
{
    return oneLine(text).left(60).replace('&', "&&");
}

OnCallBar::OnCallBar(Fleet& fleet)
    : m_fleet(fleet), m_acknowledge(new QAction("&Acknowledge", this)), m_silence(new QMenu("&Silence", this)),
      m_acknowledgeButton(new QPushButton), m_silenceButton(new QPushButton)
{
    m_acknowledge->setShortcut(QKeySequence("Ctrl+K"));
    connect(m_acknowledge, &QAction::triggered, this, [this] { perform({SourceCommand::Acknowledge}); });
    addLengths(*m_silence, [] { return Silence(); });
    m_silence->addSeparator();
    addLengths(*(m_ofQueue = m_silence->addMenu("")),
               [this] { return Silence{.queue = m_selection.queue.value_or(QueueId()).withSchema()}; });
    addLengths(*(m_ofRule = m_silence->addMenu("")), [this] { return Silence{.rule = m_rule}; });
    m_ofQueue->setObjectName("silenceQueue");
    m_silence->addSeparator();
    m_endSilence = m_silence->addAction("End all silences", this, [this] {
        for (const Silence& silence : state().silences)
            perform({.kind = SourceCommand::Silence, .queue = silence.queue, .rule = silence.rule});
    });
    m_endSilence->setObjectName("End the silence");
    m_acknowledgeButton->setObjectName("acknowledge");
    m_acknowledgeButton->setToolTip("Sends no more notices of this source's present incidents, except when they end");
    connect(m_acknowledgeButton, &QPushButton::clicked, m_acknowledge, &QAction::trigger);
    m_silenceButton->setObjectName("silence");
    m_silenceButton->setMenu(m_silence);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_acknowledgeButton);
    layout->addWidget(m_silenceButton);
    connect(fleet.notifier(), &Notifier::changed, this, &OnCallBar::refresh);
    refresh();
}

void OnCallBar::addLengths(QMenu& menu, const std::function<Silence()>& scope)
{
    const std::pair<const char*, Seconds> lengths[]{
        {"For 15 minutes", 15min}, {"For 1 hour", 1h}, {"For 4 hours", 4h}, {"For 24 hours", 24h}};
    for (const auto& [label, span] : lengths) {
        QAction* action = menu.addAction(label, this, [this, scope, length = span] {
            perform({.kind = SourceCommand::Silence, .queue = scope().queue, .rule = scope().rule, .length = length});
        });
        action->setObjectName(label);
    }
}

void OnCallBar::perform(SourceCommand command)
{
    command.by = thisUser();
    try {
        if (m_selection.monitor)
            m_fleet.perform(*m_selection.monitor, command);
    } catch (const Error& error) {
        emit m_fleet.failed(error.message());
    }
}

OnCallState OnCallBar::state() const
{
    return m_selection.monitor ? m_fleet.onCall(*m_selection.monitor) : OnCallState();
}

void OnCallBar::display(const Selection& selection, const QString& rule)
{
    // What an open menu names is what it must act on.
    if (!m_silence->isVisible()) {
        m_selection = selection;
        m_rule = rule;
    }
    refresh();
}

void OnCallBar::addTo(QMenu& menu) const
{
    menu.addAction(m_acknowledge);
    menu.addMenu(m_silence);
}

void OnCallBar::refresh()
{
    const OnCallState now = state();
    const bool isWaiting = now.unacknowledged > 0;
    m_acknowledge->setEnabled(isWaiting);
    m_acknowledgeButton->setEnabled(isWaiting);
    m_acknowledgeButton->setVisible(isWaiting || now.acknowledged > 0);
    m_acknowledgeButton->setText(isWaiting ? "Acknowledge"
                                 : now.acknowledgedBy.isEmpty()
                                     ? "Acknowledged"
                                     : asCaption("Acknowledged by " + now.acknowledgedBy.join(", ")));
    QStringList lines;
    QString caption = now.silences.empty() ? "Silence" : "Partly silenced";
    for (const Silence& silence : now.silences) {
        if (silence.isOfWholeSource())
            caption = "Silenced until " + formatClock(silence.until);
        lines << say("%1 until %2%3",
                     silence.isOfWholeSource() ? "The whole source" : (silence.queue + ' ' + silence.rule).trimmed(),
                     formatClock(silence.until), silence.by.isEmpty() ? "" : ", by " + silence.by);
    }
    m_silenceButton->setText(caption);
    m_silenceButton->setToolTip(plainTooltip(lines.join('\n')));
    m_endSilence->setEnabled(!now.silences.empty());
    m_ofQueue->setTitle(asCaption("Only the queue " + m_selection.queue.value_or(QueueId()).name));
    m_ofQueue->menuAction()->setVisible(m_selection.queue.has_value());
    m_ofRule->setTitle(asCaption("Only the rule " + m_rule));
    m_ofRule->menuAction()->setVisible(!m_rule.isEmpty());
}

} // namespace qs
