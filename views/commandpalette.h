#pragma once

#include "views/twolinelist.h"

#include <QDialog>

#include <functional>

class QLineEdit;

namespace qs {

/// Reaches anything in the window by a few typed letters.
class CommandPalette : public QDialog
{
public:
    struct Command {
        TwoLineList::Line line;
        std::function<void()> run;
    };
    using CommandsFor = std::function<std::vector<Command>(const QString& jobId)>;

    /// Among commands that fit alike, the earlier comes first. It deletes itself when it closes.
    CommandPalette(std::vector<Command> commands, CommandsFor jobSearches, QWidget* window);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showMatches();
    void runCurrent();

    std::vector<Command> m_commands;
    CommandsFor m_jobSearches;
    std::vector<Command> m_matches;
    QLineEdit* m_input;
    TwoLineList* m_list;
};

} // namespace qs
