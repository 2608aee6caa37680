#include "views/report/exportmenu.h"

#include "models/files/files.h"
#include "models/presenters/incidentsummary.h"
#include "views/report/exports.h"

#include <QClipboard>
#include <QDateTime>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>

#include <functional>

namespace qs {

ExportMenu::ExportMenu(Shown shown, QWidget* parent) : QMenu("&Report", parent), m_shown(std::move(shown))
{
    addAction("Save &report as HTML…", QKeySequence::Save, this, [this] {
        askWhere("html", [this](const Selection& selection, TimeRange range, const QString& path) {
            withReport({selection.monitor.data()}, range, this,
                       [this, path](const QString& html) { emit finished(saveAndTell(path, html.toUtf8())); });
        });
    })->setObjectName("saveReport");
    addAction("Copy &summary", QKeySequence("Ctrl+Shift+C"), this, [this] {
        if (const auto [selection, range] = m_shown(); selection.monitor) {
            QGuiApplication::clipboard()->setText(IncidentSummary(*selection.monitor, range).toMarkdown());
            emit finished("The summary is on the clipboard, as Markdown.");
        }
    })->setObjectName("copySummary");
    addSeparator();
    addAction("Save charts as &PNG…", this, [this] {
        askWhere("png", [this](const Selection& selection, TimeRange range, const QString& path) {
            withChartData(selection, range, this, [this, range, path](const ChartData& charts) {
                emit finished(saveAndTell(path, chartPng(charts, range)));
            });
        });
    })->setObjectName("savePng");
    addAction("Save charts as &CSV…", this, [this] {
        askWhere("csv", [this](const Selection& selection, TimeRange range, const QString& path) {
            withChartData(selection, range, this, [this, range, path](const ChartData& charts) {
                emit finished(saveAndTell(path, charts.toCsv(range).toUtf8()));
            });
        });
    })->setObjectName("saveCsv");
}

void ExportMenu::askWhere(const QString& suffix,
                          const std::function<void(const Selection&, TimeRange, const QString&)>& write)
{
    const auto shown = m_shown();
    if (!shown.first.monitor)
        return;
    askWhereToSave(parentWidget(), suffix, [shown, write](const QString& path) {
        if (shown.first.monitor)
            write(shown.first, shown.second, path);
    });
}

void askWhereToSave(QWidget* parent, const QString& suffix, const std::function<void(const QString&)>& write)
{
    auto* dialog = new QFileDialog(parent, "Save as " + suffix.toUpper(), {}, "*." + suffix);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(say("queuescope-%1.%2", QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmm"), suffix));
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, write);
    dialog->open();
}

QString saveAndTell(const QString& path, const QByteArray& bytes)
{
    try {
        saveFile(path, bytes);
        return "Saved " + path;
    } catch (const Error& error) {
        return "Failed: " + error.message();
    }
}

} // namespace qs
