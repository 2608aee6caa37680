#pragma once

#include <QScrollArea>

#include <functional>
#include <vector>

namespace qs {

/// A few saved things, each with its buttons. It is as tall as they are, until it has to scroll.
class EntryList : public QScrollArea
{
public:
    struct Command {
        QString label;
        std::function<void()> run;
    };
    struct Entry {
        QString name;
        QString detail;
        /// The object name of a hidden label, for what became of a command.
        QString stateName;
        /// A button is named for its command and its entry: "Edit slack".
        std::vector<Command> commands;
    };

    EntryList();

    void setEntries(const std::vector<Entry>& entries);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace qs
