#include "views/quitguard.h"

#include "models/figures/format.h"
#include "views/dialogs/actiondialog.h"
#include "views/dialogs/dialogparts.h"

#include <QEvent>
#include <QMessageBox>

namespace qs {

QuitGuard::QuitGuard(QWidget* window) : QObject(window), m_window(window)
{
    window->installEventFilter(this);
    connect(&m_wait, &QTimer::timeout, this, &QuitGuard::quitIfIdle);
}

QList<ActionDialog*> QuitGuard::runningActions() const
{
    QList<ActionDialog*> dialogs = m_window->findChildren<ActionDialog*>();
    dialogs.removeIf([](const ActionDialog* dialog) { return !dialog->isRunning(); });
    return dialogs;
}

bool QuitGuard::eventFilter(QObject*, QEvent* event)
{
    if (event->type() != QEvent::Close || m_isForced || runningActions().isEmpty())
        return false;
    event->ignore();
    ask();
    return true;
}

void QuitGuard::ask()
{
    // Quit may have come from the tray.
    m_window->setWindowState(m_window->windowState() & ~Qt::WindowMinimized);
    m_window->raise();
    if (m_question && m_question->isVisible())
        return;
    QStringList running;
    for (const ActionDialog* dialog : runningActions())
        running << dialog->description();
    const bool isCleaningUp = m_wait.isActive();
    const QString text =
        isCleaningUp ? say("This action is still cleaning up:\n\n%1\n\nIf you quit now, it may leave an INVALID "
                           "index behind until you run it again.",
                           running.join('\n'))
                     : say("This action is still running:\n\n%1\n\nQueuescope can cancel it, and quit once it has "
                           "cleaned up. Running it again later finishes the job.",
                           running.join('\n'));
    m_question = new QMessageBox(QMessageBox::NoIcon, "Quit Queuescope?", {}, QMessageBox::NoButton, m_window);
    m_question->setObjectName("quitQuestion");
    m_question->setTextFormat(Qt::PlainText);
    m_question->setText(text);
    QPushButton* stay = m_question->addButton(isCleaningUp ? "Wait" : "Keep running", QMessageBox::RejectRole);
    QPushButton* quit =
        m_question->addButton(isCleaningUp ? "Quit now" : "Cancel it and quit", QMessageBox::DestructiveRole);
    stay->setObjectName("stay");
    quit->setObjectName("quit");
    styleButton(*quit, true, false);
    m_question->setDefaultButton(stay);
    connect(quit, &QPushButton::clicked, this, [this, isCleaningUp] {
        m_isForced = isCleaningUp;
        cancelActionsThen([this] { m_window->close(); });
    });
    openDialog(m_question);
}

void QuitGuard::cancelActionsThen(std::function<void()> quit)
{
    m_quit = std::move(quit);
    m_wait.start(50);
}

void QuitGuard::quitIfIdle()
{
    const QList<ActionDialog*> running = runningActions();
    for (ActionDialog* dialog : running)
        dialog->reject();
    if (!running.isEmpty() && !m_isForced)
        return;
    m_wait.stop();
    if (m_question)
        m_question->close();
    m_quit();
}

} // namespace qs
