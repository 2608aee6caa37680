#pragma once

#include "models/monitor/fleet.h"
#include "views/elidedlabel.h"
#include "views/mainwindow.h"
#include "views/tableview.h"

namespace qs::test {

/// The real window on a fleet of its own, polling fast.
struct WindowDriver {
    /// With no URL it opens on the welcome page.
    explicit WindowDriver(const QString& url = {}, const QString& toml = {});

    /// Throws if there is no such widget.
    template <typename Widget>
    Widget* find(const QString& name) const
    {
        auto* widget = window.findChild<Widget*>(name);
        if (!widget)
            throw Error("no widget named " + name);
        return widget;
    }
    void click(const QString& button) const;
    QString verdict() const { return find<ElidedLabel>("verdict")->fullText(); }
    /// What a table shows, by way of its own copy command.
    QString tableText(const QString& name) const;

    Fleet fleet;
    MainWindow window{fleet};
};

} // namespace qs::test
