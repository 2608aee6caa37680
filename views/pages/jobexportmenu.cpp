#include "views/pages/jobexportmenu.h"

#include "models/files/files.h"
#include "models/presenters/jobexport.h"
#include "models/presenters/joblist.h"
#include "models/threads/failures.h"

#include <QDateTime>
#include <QFileDialog>
#include <QJsonDocument>

namespace qs {

static QString describeJobExport(const JobMatches& matches, const QString& path)
{
    QString text = say("Saved %1 to %2.", formatCount(std::ssize(matches.jobs), "job"), path);
    if (matches.matched > std::ssize(matches.jobs))
        text.prepend(say("The list was cut to the newest of %1 matches. ", formatCount(matches.matched)));
    if (!matches.isComplete)
        text = say("Not all jobs were searched. %1 %2", text, matches.problems.join(' '));
    return text;
}

JobExportMenu::JobExportMenu(QWidget* parent) : QMenu(parent)
{
    addAction("All matches as &CSV…", this, [this] { askWhere(Format::Csv); })->setObjectName("exportJobsCsv");
    addAction("All matches as &JSON…", this, [this] { askWhere(Format::Json); })->setObjectName("exportJobsJson");
    addSeparator();
    m_withPayloads = addAction("With &payloads, secrets masked");
    m_withPayloads->setObjectName("exportPayloads");
    m_withPayloads->setCheckable(true);
    m_stop = addAction("&Stop the export", this, [this] {
        m_search.reset();
        finish("The export was stopped, and nothing was saved.");
    });
    setBusy(false);
}

void JobExportMenu::setJobs(SourceView* source, const JobFilter& filter)
{
    m_source = source;
    m_filter = filter;
}

void JobExportMenu::askWhere(Format format)
{
    const QString suffix = format == Format::Csv ? "csv" : "json";
    auto* dialog = new QFileDialog(parentWidget(), "Save jobs as " + suffix.toUpper(), {}, "*." + suffix);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(say("jobs-%1.%2", QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmm"), suffix));
    const JobSearch search{
        .filter = m_filter, .limit = JobSearch::longestList, .withPayloads = m_withPayloads->isChecked()};
    connect(dialog, &QFileDialog::fileSelected, this, [this, source = m_source, search, format](const QString& path) {
        if (!source)
            return;
        setBusy(true);
        emit reported("Exporting jobs…");
        m_search = source->searchJobs(search, [this, format, path](const JobMatches& matches, const QString& error) {
            if (!error.isEmpty())
                finish("The export failed: " + error);
            else if (matches.hasEnded)
                save(matches, format, path);
            else
                emit reported("Exporting jobs. " + searchStatus(matches));
        });
    });
    dialog->open();
}

void JobExportMenu::save(const JobMatches& matches, Format format, const QString& path)
{
    m_stop->setEnabled(false);
    m_writer =
        std::make_unique<Thread>([this, matches, format, path](const std::stop_token&, const Thread::Post& post) {
            const auto failure = failureOf([&] {
                saveFile(path,
                         format == Format::Csv ? jobsCsv(matches).toUtf8() : QJsonDocument(jobsJson(matches)).toJson());
            });
            const QString outcome = failure ? "The export failed: " + *failure : describeJobExport(matches, path);
            post([this, outcome] { finish(outcome); });
        });
}

void JobExportMenu::finish(const QString& text)
{
    setBusy(false);
    emit reported(text);
}

void JobExportMenu::setBusy(bool isBusy)
{
    for (QAction* action : actions())
        action->setEnabled((action == m_stop) == isBusy);
}

} // namespace qs
