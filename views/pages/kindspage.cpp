#include "views/pages/kindspage.h"

#include "models/presenters/kindtable.h"
#include "views/elidedlabel.h"
#include "views/pages/tablepage.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace qs {

static constexpr std::pair<const char*, Seconds> earlierTimes[]{
    {"an hour ago", 1h}, {"a day ago", 24h}, {"a week ago", 7 * 24h}};

KindsPage::KindsPage()
    : m_earlierTime(new QComboBox), m_note(new ElidedLabel(TextStyle::Muted)), m_table(new TableView("Kinds"))
{
    m_earlierTime->setObjectName("earlierTime");
    m_earlierTime->setAccessibleName("Compare with");
    for (const auto& entry : earlierTimes)
        m_earlierTime->addItem(entry.first);
    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel("Compare the last 5 min with"));
    bar->addWidget(m_earlierTime);
    bar->addWidget(filterBox({m_table}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_note);
    connect(m_earlierTime, &QComboBox::currentIndexChanged, this,
            [this] { display({std::exchange(m_monitor, nullptr)}); });
}

void KindsPage::display(const Selection& selection)
{
    if (std::exchange(m_monitor, selection.monitor) != selection.monitor) {
        m_earlier.clear();
        m_askedAt = {};
    }
    if (!m_monitor)
        return;
    if (const Instant now = m_monitor->now(); now - m_askedAt > 30s) {
        const Instant then = now - earlierTimes[m_earlierTime->currentIndex()].second;
        m_monitor->recallTimes({}, {then - 10min, then + 5min}, this,
                               [this, asked = m_askedAt = now](TimesByKind times) {
                                   if (asked != m_askedAt || !m_monitor)
                                       return;
                                   m_earlier = std::move(times);
                                   showKinds();
                               });
    }
    showKinds();
}

void KindsPage::showKinds()
{
    const Sample& sample = m_monitor->latest();
    Table table = kindTable(sample, m_earlier);
    m_table->setTable(m_monitor->isLive() ? std::move(table) : Table{table.columns, {}, "Not connected"});
    QStringList untimed;
    for (const QueueStats& queue : sample.queues) {
        if (queue.times.quality() == Quality::NotApplicable && !untimed.contains(queue.id.system))
            untimed << queue.id.system;
    }
    m_note->setFullText(QString(m_monitor->source().madeUpUntil ? "The demo's earlier figures are made up. "
                                : m_monitor->capabilities().keepsHistory
                                    ? ""
                                    : "No history is kept here, so there is nothing to compare with. ") +
                        (untimed.isEmpty() ? "" : say("No times are known for %1.", untimed.join(", "))));
}

} // namespace qs
