#pragma once

#include "models/monitor/fleet.h"

#include <QSystemTrayIcon>
#include <QTimer>

namespace qs {

/// Shows the worst source's state in the tray, and notices on the desktop.
class TrayIcon : public QSystemTrayIcon
{
public:
    /// The fleet must send notices.
    TrayIcon(Fleet& fleet, QWidget* window);

private:
    void refresh();
    void notify(const QString& title, const QString& text, NoticeStage what);

    const Fleet& m_fleet;
    QTimer m_refreshTimer;
    std::optional<Health> m_shown;
};

} // namespace qs
