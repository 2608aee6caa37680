#pragma once

#include "tests/support/programs.h"

#include <QSize>

#include <memory>

namespace qs::test {

/// A tab of Chromium, which can reach only 127.0.0.1.
class Browser
{
public:
    explicit Browser(QSize screen);

    void open(const QString& url) { ask("open", url); }
    QJsonValue evaluate(const QString& script) { return ask("evaluate", script); }
    /// What a reader sees.
    QString text() { return evaluate("document.body?.innerText").toString(); }
    /// With the mouse, so only where the element is on the screen and uncovered.
    void click(const QString& selector) { ask("click", selector); }
    void type(const QString& text) { ask("type", text); }
    /// Every address that it has asked for, as it was sent.
    QStringList requested() { return ask("requested").toVariant().toStringList(); }
    /// Exceptions of scripts, and what a Content-Security-Policy has refused.
    QStringList faults() { return ask("faults").toVariant().toStringList(); }
    /// Saves the page in both themes, if QUEUESCOPE_TEST_PICTURES names a folder.
    void keepPictures(const QString& name);

private:
    QJsonValue ask(const QString& command, const QString& argument = {});

    std::unique_ptr<Background> m_driver;
};

} // namespace qs::test
