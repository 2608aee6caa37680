#include "app/commands.h"
#include "views/report/exports.h"

#include <QCoreApplication>
#include <QEventLoop>

namespace qs {

namespace {

/// A fleet that polls nothing, so the database may be down.
std::unique_ptr<Fleet> openHistory(const Options& options)
{
    auto fleet = std::make_unique<Fleet>(configFor(options), WatchStyle{.polls = false});
    fleet->keepHistory();
    for (Source& source : requiredSources(options, fleet->config())) {
        if (!fleet->config().keepsHistory && !source.serve())
            throw Error("--last reads the history, which the config switches off");
        fleet->add(std::move(source));
    }
    while (!std::ranges::all_of(fleet->monitors(), &SourceView::hasReadPast))
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (const QString problem = fleet->historyProblem(); !problem.isEmpty())
        throw Error(problem);
    for (const SourceView* monitor : fleet->monitors()) {
        if (monitor->location().isEmpty())
            throw Error(monitor->verdict().headline);
        if (monitor->queues().empty() && monitor->allAlerts().empty() && !monitor->origin().serve())
            throw Error(say("there is no history of %1; the window and `serve` record it", monitor->source().name));
    }
    return fleet;
}

} // namespace

int runReport(const Options& options)
{
    Output output(options, "FILE.html");
    const Instant started = clockNow();
    const auto fleet = options.last ? openHistory(options) : startTimedWatch(options);
    if (!options.last)
        finishTimedWatch(*fleet, options.watchFor);

    QEventLoop loop;
    QString html;
    withReport(
        fleet->monitors(), {started - options.last.value_or(0s), clockNow()}, &loop,
        [&](const QString& page) {
            html = page;
            loop.quit();
        },
        options.theme);
    loop.exec();
    output.write(html.toUtf8());
    return !options.last && complainOfUnseen(*fleet) ? exitCouldNotSee : 0;
}

} // namespace qs
