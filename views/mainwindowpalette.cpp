// What the main window's command palette can reach.
#include "models/actions/action.h"
#include "views/commandpalette.h"
#include "views/dialogs/actionlabels.h"
#include "views/mainwindow.h"
#include "views/pageswitcher.h"
#include "views/queuelist.h"

#include <QMenuBar>
#include <QRegularExpression>

namespace qs {

using PaletteCommands = std::vector<CommandPalette::Command>;

static QString withoutMnemonic(QString text)
{
    static const QRegularExpression mark("&(.)");
    return text.replace(mark, "\\1");
}

static void addMenuCommands(PaletteCommands& commands, QMenu& menu, const QString& path)
{
    // Some menus name and enable their commands only then.
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isEnabled() || !action->isVisible() ||
            action->property("isNavigation").toBool())
            continue;
        const QString title = withoutMnemonic(action->text());
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        if (action->menu()) {
            addMenuCommands(commands, *action->menu(), path + " › " + title);
            continue;
        }
        commands.push_back(
            {{title, say("Command · %1%2", path, keys.isEmpty() ? keys : " · " + keys)}, [action = QPointer(action)] {
                 if (action)
                     action->trigger();
             }});
    }
}

void MainWindow::openPalette()
{
    // A source may be removed while the palette is open.
    const auto on = [this](const Selection& selection, const std::function<void()>& then) {
        return [this, selection, then] {
            if (!selection.monitor)
                return;
            m_queues->pick(selection);
            then();
        };
    };
    PaletteCommands commands;
    PaletteCommands fixes;
    for (SourceView* monitor : m_fleet.monitors()) {
        const QString source = oneLine(monitor->source().name);
        QStringList offered;
        for (const Alert& alert : monitor->alerts()) {
            if (!alert.isOpen())
                continue;
            const Finding& finding = alert.finding;
            const Selection about{monitor, finding.subject.queue};
            if (alert.causes.empty()) {
                // Not its summary, whose figures would grow old while the palette is open.
                commands.push_back(
                    {{oneLine(say("%1: %2", alert.rule, finding.subject.name)),
                      say("Incident · %1 · since %2", source, formatClock(alert.since)), healthOf(finding.severity)},
                     on(about, [this, id = alert.id()] { showIncident(id); })});
            }
            for (const QString& id : finding.actions) {
                if (offered.contains(id))
                    continue;
                offered << id;
                const ActionRequest request{ActionId::parse(id)};
                const QString label = actionLabel(request);
                fixes.push_back({{oneLine(label.contains(request.id.target) ? label + "…"
                                                                            : say("%1: %2…", label, request.id.target)),
                                  say("Fix for %1 · %2 · shows its plan first", alert.rule, source)},
                                 on(about, [this, request] { openActionDialog(request); })});
            }
        }
    }
    commands.insert(commands.end(), fixes.begin(), fixes.end());
    for (const PageSwitcher::Entry& entry : m_pages->entries()) {
        commands.push_back({{entry.title, "Page · " + PageSwitcher::titleOf(entry.place)}, [this, name = entry.name] {
                                showPage(name);
                                m_pages->focusPage();
                            }});
    }
    for (const QueueListModel::Entry& entry : QueueListModel::entriesOf(m_fleet.monitors())) {
        const Selection& selection = entry.selection;
        if (selection.queue) {
            commands.push_back(
                {{entry.title, say("Queue · %1 · %2", entry.subtitle(), oneLine(selection.monitor->source().name)),
                  entry.health},
                 on(selection, [this] { showPage("charts"); })});
        }
    }
    for (SourceView* monitor : m_fleet.monitors()) {
        commands.push_back({{oneLine(monitor->source().name), "Source", monitor->verdict().health},
                            on(QueueListModel::leadOf(*monitor), [this] { showPage("charts"); })});
    }
    for (const QAction* menu : menuBar()->actions())
        addMenuCommands(commands, *menu->menu(), withoutMnemonic(menu->text()));

    const auto jobSearches = [this, on](const QString& id) {
        PaletteCommands searches;
        for (SourceView* monitor : m_fleet.monitors()) {
            const bool isSelected = monitor == m_queues->selection().monitor;
            searches.insert(isSelected ? searches.begin() : searches.end(),
                            {{"Find job " + id, "Job · in every queue of " + oneLine(monitor->source().name)},
                             on({monitor}, [this, id] { showJobs({.id = id}); })});
        }
        return searches;
    };
    (new CommandPalette(std::move(commands), jobSearches, this))->show();
}

} // namespace qs
