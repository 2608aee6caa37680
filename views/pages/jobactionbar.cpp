#include "views/pages/jobactionbar.h"

#include "models/presenters/table.h"
#include "views/elidedlabel.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QPushButton>

namespace qs {

static QString operationLabel(JobOperation operation)
{
    static const QStringList labels{"Retry",     "Run now",        "Cancel",      "Delete",
                                    "Send back", "Enqueue a copy", "Pause queue", "Resume queue"};
    return labels[static_cast<int>(operation)];
}

JobActionBar::JobActionBar()
    : m_onSelection(new QPushButton), m_onAll(new QPushButton), m_note(new ElidedLabel(TextStyle::Muted, 2))
{
    setObjectName("jobActions");
    m_onSelection->setObjectName("actOnSelection");
    m_onAll->setObjectName("actOnAll");
    m_note->setObjectName("jobActionNote");
    m_note->setAlignment(Qt::AlignTop);

    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel("Act on", TextStyle::Muted));
    auto* scope = new QButtonGroup(this);
    for (QPushButton* button : {m_onSelection, m_onAll}) {
        button->setCheckable(true);
        // Wide enough for most counts, so that the buttons beside it stay where they are.
        button->setMinimumWidth(
            fontMetrics().horizontalAdvance(button == m_onAll ? "All 888,888 matches" : "888 selected") + 24);
        scope->addButton(button);
        row->addWidget(button);
    }
    m_onAll->setChecked(true);
    connect(scope, &QButtonGroup::buttonClicked, this, &JobActionBar::updateButtons);
    row->addSpacing(12);
    for (int i = 0; i < jobOperationNames.size(); ++i) {
        const auto operation = static_cast<JobOperation>(i);
        auto* button = m_buttons[operation] = new QPushButton(operationLabel(operation) + "…");
        button->setObjectName(actionKindOf(operation));
        connect(button, &QPushButton::clicked, this, [this, operation] { emit chosen(offer(operation).request); });
        if (operation == JobOperation::Pause)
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
        (selected.empty() ? m_onAll : m_onSelection)->setChecked(true);
    updateButtons();
}

void JobActionBar::setPaused(bool isPaused)
{
    if (std::exchange(m_isPaused, isPaused) != isPaused)
        updateButtons();
}

JobOffer JobActionBar::offer(JobOperation operation) const
{
    return offerOf(operation, m_filter, m_matches, m_onSelection->isChecked() ? m_selected : std::vector<JobRef>());
}

void JobActionBar::updateButtons()
{
    m_onSelection->setText(formatCount(std::ssize(m_selected)) + " selected");
    m_onSelection->setEnabled(!m_selected.empty());
    m_onAll->setText(m_matches.isComplete && m_matches.matched > 1
                         ? say("All %1 matches", formatCount(m_matches.matched))
                         : "All matches");
    const QString scope =
        m_onSelection->isChecked()
            ? say("the %1",
                  m_selected.size() == 1 ? "selected job" : formatCount(std::ssize(m_selected), "selected job"))
            : (m_filter.id.isEmpty() ? "all " : "") + m_filter.describe();

    QStringList notes;
    for (const auto& [operation, button] : m_buttons) {
        const JobOffer offered = offer(operation);
        const bool isShown = operation != (m_isPaused ? JobOperation::Pause : JobOperation::Resume);
        button->setVisible(isShown);
        button->setEnabled(offered.refusal.isEmpty());
        button->setToolTip(plainTooltip(offered.refusal.isEmpty() ? "Shows the plan first" : offered.refusal));
        if (isShown && offered.isLacking)
            notes << say("%1: %2", operationLabel(operation), offered.refusal);
    }
    notes.prepend(say("The buttons act on %1.", scope));
    m_note->setFullText(notes.join(" · "));
}

} // namespace qs
