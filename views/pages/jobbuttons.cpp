#include "views/pages/jobbuttons.h"

#include "views/pages/jobactionbar.h"

#include <QBoxLayout>
#include <QPushButton>

namespace qs {

JobButtons::JobButtons()
    : m_edit{new QPushButton}, m_copy{new QPushButton("Enqueue a copy…")}, m_cancel{new QPushButton}
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    for (const auto& [button, name] :
         {std::pair{&m_edit, "editJob"}, {&m_copy, "cloneJob"}, {&m_cancel, "cancelJob"}}) {
        button->widget->setObjectName(name);
        button->widget->setMinimumWidth(56);
        layout->addWidget(button->widget);
    }
    m_cancel.widget->setProperty("danger", true);
    for (const Button* button : {&m_edit, &m_copy})
        connect(button->widget, &QPushButton::clicked, this,
                [this, button] { emit editWanted(m_job, button->request); });
    connect(m_cancel.widget, &QPushButton::clicked, this, [this] { emit chosen(ActionRequest(m_cancel.request)); });
    display(nullptr, false, {});
}

void JobButtons::display(const Job* job, bool isChosen, const JobMatches& matches)
{
    const JobState state = job ? job->state : JobState::Other;
    m_job = job ? job->ref() : JobRef();
    m_edit.widget->setText(state == JobState::Scheduled ? "Edit and run now…" : "Edit and retry…");
    m_cancel.widget->setText(state == JobState::Running ? "Stop job…" : "Cancel job…");
    for (const auto& [button, operation] :
         {std::pair{&m_edit, state == JobState::Scheduled ? JobOperation::RunNow : JobOperation::Retry},
          {&m_copy, JobOperation::Clone},
          {&m_cancel, JobOperation::Cancel}}) {
        JobOffer offer = job ? offerForJob(operation, *job, matches) : JobOffer{.refusal = "No job is shown."};
        if (offer.refusal.isEmpty() && operation == JobOperation::Cancel && !isChosen)
            offer.refusal = "Select this job, and no other, in the list.";
        button->request = offer.request;
        showOffer(*button->widget, offer.refusal);
    }
}

} // namespace qs
