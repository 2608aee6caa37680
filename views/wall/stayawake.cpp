#include "views/wall/stayawake.h"

#include <QDBusPendingCallWatcher>
#include <QGuiApplication>
#include <QTimer>
#include <QVariantList>

#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
#define QUEUESCOPE_FREEDESKTOP
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingReply>
#include <xcb/xcb.h>
#endif

namespace qs {

#ifdef QUEUESCOPE_FREEDESKTOP

static QDBusMessage screenSaverCall(const QString& method, const QVariantList& arguments)
{
    const QString service = "org.freedesktop.ScreenSaver";
    QDBusMessage call = QDBusMessage::createMethodCall(service, "/org/freedesktop/ScreenSaver", service, method);
    call.setArguments(arguments);
    return call;
}

StayAwake::StayAwake()
{
    auto* reply = new QDBusPendingCallWatcher(
        QDBusConnection::sessionBus().asyncCall(screenSaverCall("Inhibit", {"Queuescope", "Showing the wall screen"})),
        this);
    connect(reply, &QDBusPendingCallWatcher::finished, this, [this](QDBusPendingCallWatcher* call) {
        if (const QDBusPendingReply<uint> cookie = *call; cookie.isValid())
            m_cookie = cookie.value();
    });

    // A kiosk often has a bare X server, and no desktop to ask.
    if (const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>()) {
        auto* timer = new QTimer(this);
        connect(timer, &QTimer::timeout, this, [connection = x11->connection()] {
            xcb_force_screen_saver(connection, XCB_SCREEN_SAVER_RESET);
            xcb_flush(connection);
        });
        timer->start(std::chrono::seconds(20));
    }
}

StayAwake::~StayAwake()
{
    if (m_cookie)
        QDBusConnection::sessionBus().send(screenSaverCall("UnInhibit", {*m_cookie}));
}

#else

StayAwake::StayAwake() = default;
StayAwake::~StayAwake() = default;

#endif

} // namespace qs
