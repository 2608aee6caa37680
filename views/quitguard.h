#pragma once

#include <QPointer>
#include <QTimer>

#include <functional>

class QMessageBox;

namespace qs {

class ActionDialog;

/// Keeps a window open while one of its actions runs: it asks first, and lets the action clean up.
class QuitGuard : public QObject
{
public:
    explicit QuitGuard(QWidget* window);

    /// Cancels every running action without asking, and makes the call once they have all ended.
    void cancelActionsThen(std::function<void()> quit);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    QList<ActionDialog*> runningActions() const;
    void ask();
    void quitIfIdle();

    QWidget* m_window;
    QPointer<QMessageBox> m_question;
    /// Runs while the actions clean up.
    QTimer m_wait;
    std::function<void()> m_quit;
    bool m_isForced = false;
};

} // namespace qs
