#include "views/actionbar.h"

#include "models/presenters/table.h"
#include "views/dialogs/actionlabels.h"
#include "views/dialogs/dialogparts.h"

#include <QBoxLayout>
#include <QPushButton>

namespace qs {

ActionBar::ActionBar(const QString& name)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    for (size_t i = 0; i < mostButtons; ++i) {
        auto* button = m_buttons.emplace_back(new QPushButton);
        button->setObjectName(say("%1 fix %2", name, i + 1));
        connect(button, &QPushButton::clicked, this, [this, i] { emit chosen(ActionRequest(m_requests[i])); });
        layout->addWidget(button);
    }
    offer(QStringList());
}

void ActionBar::offer(const std::vector<ActionRequest>& requests)
{
    m_requests = requests;
    setVisible(!requests.empty());
    for (size_t i = 0; i < mostButtons; ++i) {
        m_buttons[i]->setVisible(i < requests.size());
        if (i < requests.size()) {
            m_buttons[i]->setText(actionLabel(requests[i]) + "…");
            styleButton(*m_buttons[i], isDestructive(requests[i]), i == 0);
            m_buttons[i]->setToolTip(plainTooltip("Shows the plan of " + requests[i].id.toString()));
        }
    }
}

void ActionBar::offer(const QStringList& actionIds)
{
    std::vector<ActionRequest> requests;
    for (const QString& id : actionIds)
        requests.push_back({ActionId::parse(id)});
    offer(requests);
}

} // namespace qs
