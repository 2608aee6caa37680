#include "views/trayicon.h"

#include "views/theme.h"

#include <QApplication>
#include <QSystemTrayIcon>
#include <QTimer>
#include <QVariantMap>

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusMessage>
#endif
#include <QMenu>

namespace qs {

TrayIcon::TrayIcon(Fleet& fleet, QWidget* window) : QSystemTrayIcon(window), m_fleet(fleet)
{
    const auto raise = [window] {
        window->setWindowState(window->windowState() & ~Qt::WindowMinimized);
        window->raise();
        window->activateWindow();
    };
    auto* menu = new QMenu(window);
    menu->addAction("Show Queuescope", this, raise);
    menu->addAction("Acknowledge all", this, [&fleet] {
        for (const auto& monitor : fleet.monitors())
            fleet.perform(*monitor, {SourceCommand::Acknowledge, thisUser()});
    });
    menu->addAction("Quit", window, &QWidget::close);
    setContextMenu(menu);
    connect(this, &QSystemTrayIcon::activated, this, raise);
    connect(fleet.notifier(), &Notifier::desktopNotice, this, &TrayIcon::notify);
    connect(fleet.notifier(), &Notifier::desktopNotice, window, [window] { QApplication::alert(window); });
    connect(&m_refreshTimer, &QTimer::timeout, this, &TrayIcon::refresh);
    m_refreshTimer.start(1s);
    refresh();
    show();
}

void TrayIcon::refresh()
{
    Health worst = m_fleet.monitors().empty() ? Health::Unknown : Health::Healthy;
    for (const auto& monitor : m_fleet.monitors())
        worst = std::max(worst, monitor->verdict().health);
    if (std::exchange(m_shown, worst) != worst) {
        setIcon(healthIcon(worst));
        setToolTip("Queuescope: " + healthName(worst));
    }
}

void TrayIcon::notify(const QString& title, const QString& text, NoticeStage what)
{
#ifdef QT_DBUS_LIB
    // Qt's own way needs a tray, which GNOME has not. The body is markup.
    const QString service = "org.freedesktop.Notifications";
    QDBusMessage call = QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
    const auto urgency = QVariant::fromValue<uchar>(what == NoticeStage::Critical ? 2 : 1);
    call.setArguments({"Queuescope", 0U, "queuescope", title, oneLine(text).toHtmlEscaped(), QStringList(),
                       QVariantMap{{"urgency", urgency}}, -1});
    QDBusConnection::sessionBus().send(call);
#else
    showMessage(title, oneLine(text), what == NoticeStage::Critical ? Critical : Information);
#endif
}

} // namespace qs
