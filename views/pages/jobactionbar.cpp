#include "views/pages/jobactionbar.h"

#include "models/presenters/table.h"
#include "views/elidedlabel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPushButton>

namespace qs {

static QString operationLabel(JobOperation operation)
{
    static const QStringList labels{"Retry",     "Run now",        "Cancel jobs", "Delete jobs",
                                    "Send back", "Enqueue copies", "Pause queue", "Resume queue"};
    return labels[static_cast<int>(operation)];
}

void showOffer(QPushButton& button, const QString& refusal)
{
    button.setEnabled(refusal.isEmpty());
    button.setToolTip(plainTooltip(refusal.isEmpty() ? "Shows the plan first" : refusal));
    button.setAccessibleDescription(refusal);
}

JobActionBar::JobActionBar() : m_onAll(new QCheckBox), m_note(new ElidedLabel(TextStyle::Muted))
{
    setObjectName("jobActions");
    m_onAll->setObjectName("actOnAll");
    // Wide enough for most counts, so that the buttons beside it stay where they are.
    m_onAll->setMinimumWidth(fontMetrics().horizontalAdvance("All 88,888 matches") + 24);
    m_note->setObjectName("jobActionNote");
    connect(m_onAll, &QCheckBox::toggled, this, &JobActionBar::updateButtons);

    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(m_onAll);
    using enum JobOperation;
    for (const JobOperation operation : {Retry, RunNow, Redrive, Clone, Cancel, Delete, Pause, Resume}) {
        auto* button = m_buttons[operation] = new QPushButton(operationLabel(operation) + "…");
        button->setObjectName(actionKindOf(operation));
        button->setProperty("danger", operation == Cancel || operation == Delete);
        button->setMinimumWidth(56);
        connect(button, &QPushButton::clicked, this, [this, operation] { emit chosen(offer(operation).request); });
        if (operation == Pause)
            row->addStretch();
        row->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(3);
    layout->addLayout(row);
    layout->addWidget(m_note);
    updateButtons();
}

void JobActionBar::display(const JobFilter& filter, const JobMatches& matches, const std::vector<JobRef>& selected)
{
    m_filter = filter;
    m_matches = matches;
    if (std::exchange(m_selected, selected) != selected)
        disarm();
    updateButtons();
}

void JobActionBar::disarm()
{
    m_onAll->setChecked(false);
}

void JobActionBar::setPaused(bool isPaused)
{
    if (std::exchange(m_isPaused, isPaused) != isPaused)
        updateButtons();
}

JobOffer JobActionBar::offer(JobOperation operation) const
{
    JobOffer offered =
        offerOf(operation, m_filter, m_matches, m_onAll->isChecked() ? std::vector<JobRef>() : m_selected);
    if (offered.refusal.isEmpty() && operation < JobOperation::Pause && !m_onAll->isChecked() && m_selected.empty())
        offered.refusal = "Select jobs in the list, or tick all matches.";
    return offered;
}

void JobActionBar::updateButtons()
{
    m_onAll->setText(m_matches.isComplete && m_matches.matched > 1
                         ? say("All %1 matches", formatCount(m_matches.matched))
                         : "All matches");
    m_onAll->setEnabled(m_matches.matched > 0);
    QStringList notes;
    for (const auto& [operation, button] : m_buttons) {
        const JobOffer offered = offer(operation);
        // Most systems have no dead letters.
        const bool isShown = operation != (m_isPaused ? JobOperation::Pause : JobOperation::Resume) &&
                             !(operation == JobOperation::Redrive && offered.isLacking);
        button->setVisible(isShown);
        showOffer(*button, offered.refusal);
        if (isShown && offered.isLacking)
            notes << say("%1: %2", operationLabel(operation), offered.refusal);
    }
    if (m_onAll->isChecked())
        notes.prepend(say("The buttons act on %1%2.", m_filter.id.isEmpty() ? "all " : "", m_filter.describe()));
    else if (!m_selected.empty())
        notes.prepend(say("The buttons act on the %1.", m_selected.size() == 1
                                                            ? "selected job"
                                                            : formatCount(std::ssize(m_selected), "selected job")));
    else
        notes = QStringList{"Select jobs in the list, or tick all matches. Each button shows its plan first."};
    m_note->setFullText(notes.join(" · "));
}

} // namespace qs
