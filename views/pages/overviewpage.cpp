#include "views/pages/overviewpage.h"

#include "models/presenters/allqueues.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QPushButton>

namespace qs {

OverviewPage::OverviewPage()
{
    auto* strip = new QHBoxLayout(this);
    strip->setContentsMargins(0, 6, 0, 0);
    for (int i = 0; i < 4; ++i) {
        QPushButton* button = m_signals.emplace_back(new QPushButton);
        button->setObjectName("serverSignal");
        connect(button, &QPushButton::clicked, this,
                [this, button] { emit pageWanted(button->property("page").toString()); });
        strip->addWidget(button, 1, Qt::AlignTop);
    }
}

void OverviewPage::display(const Selection& selection)
{
    const std::vector<ServerSignal> shown = serverSignals(*selection.monitor);
    for (size_t i = 0; i < shown.size(); ++i) {
        m_signals[i]->setText(say("%1\n%2", shown[i].title, shown[i].figure));
        m_signals[i]->setIcon(healthIcon(shown[i].health.value_or(Health::Unknown)));
        m_signals[i]->setProperty("page", shown[i].page);
    }
}

} // namespace qs
