#pragma once

#include "models/monitor/fleet.h"
#include "views/elidedlabel.h"
#include "views/mainwindow.h"
#include "views/tableview.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace qs::test {

/// The real window on a fleet of its own, polling fast, and turned to the charts.
struct WindowDriver {
    /// With no URL it opens on the welcome page.
    explicit WindowDriver(const QString& url = {}, const QString& toml = {});
    /// As the program opens it: on the saved sources of a config file, with history and notices.
    explicit WindowDriver(const QFileInfo& configFile);

    /// Throws if there is no such widget.
    template <typename Widget>
    Widget* find(const QString& name) const
    {
        // Dialogs that have closed are still there until this.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        auto* widget = window.findChild<Widget*>(name);
        if (!widget)
            throw Error("no widget named " + name);
        return widget;
    }
    void click(const QString& button) const;
    QString verdict() const { return find<ElidedLabel>("verdict")->fullText(); }
    /// What a table shows, by way of its own copy command.
    QString tableText(const QString& name) const;

    /// Triggers a menu's command; throws if it is disabled.
    void choose(const QString& action) const;
    /// Replaces the text of a field in the dialog that is open.
    void type(const QString& field, const QString& text) const;

    Fleet fleet;
    MainWindow window;

private:
    void open();
};

} // namespace qs::test
