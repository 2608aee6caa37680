#include "views/commandpalette.h"

#include "models/presenters/fuzzymatch.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QRegularExpression>

namespace qs {

CommandPalette::CommandPalette(std::vector<Command> commands, CommandsFor jobSearches, QWidget* window)
    : QDialog(window, Qt::Popup), m_commands(std::move(commands)), m_jobSearches(std::move(jobSearches)),
      m_input(new QLineEdit), m_list(new TwoLineList("Matches"))
{
    setObjectName("commandPalette");
    setWindowTitle("Go to");
    setAttribute(Qt::WA_DeleteOnClose);
    m_input->setObjectName("paletteInput");
    m_input->setPlaceholderText("A queue, job id, page, source, incident or command");
    m_input->setAccessibleName("Go to");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(m_input);
    layout->addWidget(m_list);
    connect(m_input, &QLineEdit::textChanged, this, &CommandPalette::showMatches);
    connect(m_list, &QListWidget::clicked, this, &CommandPalette::runCurrent);

    constexpr int listWidth = 620;
    m_list->setFixedWidth(listWidth);
    showMatches();
    move(window->mapToGlobal(QPoint((window->width() - listWidth) / 2, 64)));
    m_input->setFocus();
}

void CommandPalette::showMatches()
{
    constexpr size_t mostListed = 50;
    constexpr int mostInView = 9;
    const QString typed = m_input->text().trimmed();
    std::vector<std::pair<int, const Command*>> scored;
    for (const Command& command : m_commands) {
        if (const auto score = fuzzyScore(typed, command.line.title, command.line.detail))
            scored.emplace_back(*score, &command);
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& each) { return each.first; });
    scored.resize(std::min(scored.size(), mostListed));
    m_matches.clear();
    for (const auto& each : scored)
        m_matches.push_back(*each.second);

    // Any word can be a job's id. One that looks like an id leads, unless a name is just that.
    if (!typed.isEmpty() && !typed.contains(' ')) {
        static const QRegularExpression usualId("^[-a-fA-F]*[0-9][-0-9a-fA-F]*$");
        const bool leads = typed.contains(usualId) && (m_matches.empty() || m_matches.front().line.title != typed);
        const std::vector<Command> searches = m_jobSearches(typed);
        m_matches.insert(leads ? m_matches.begin() : m_matches.end(), searches.begin(), searches.end());
    }
    std::vector<TwoLineList::Line> lines;
    lines.reserve(m_matches.size());
    for (const Command& command : m_matches)
        lines.push_back(command.line);
    m_list->setLines(lines, "Nothing matches");
    m_list->setCurrentRow(0);
    m_list->ensurePolished();
    m_list->setFixedHeight(std::max(m_list->sizeHintForRow(0), 44) * std::clamp(m_list->count(), 1, mostInView) +
                           2 * m_list->frameWidth());
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    static const QList<int> moves{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown};
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        runCurrent();
    } else if (moves.contains(event->key())) {
        const int step = std::array{-1, 1, -8, 8}.at(moves.indexOf(event->key()));
        m_list->setCurrentRow(std::max(std::min(m_list->currentRow() + step, m_list->count() - 1), 0));
    } else {
        QDialog::keyPressEvent(event);
    }
}

void CommandPalette::runCurrent()
{
    if (m_list->currentRow() < 0)
        return;
    const std::function<void()> run = m_matches.at(m_list->currentRow()).run;
    close();
    run();
}

} // namespace qs
