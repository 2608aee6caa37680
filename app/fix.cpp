#include "app/commands.h"
#include "models/actions/runlist.h"
#include "models/figures/clock.h"
#include "models/plans/planformat.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

namespace {

void printJson(QJsonObject json)
{
    json["format"] = 1;
    print(QString::fromUtf8(QJsonDocument(json).toJson()));
}

int listActions(const Fixer& fixer, const Options& options)
{
    QJsonArray actions;
    QString text;
    for (const Plan& plan : fixer.applicable()) {
        const QString id = plan.request.id.toString();
        actions << QJsonObject{{"id", id}, {"summary", plan.summary}};
        text += say("%1\n    %2\n", oneLine(id), oneLine(plan.summary));
    }
    if (options.format == Format::Json)
        printJson({{"actions", actions}});
    else
        print(text.isEmpty() ? "No action applies.\n" : text);
    return 0;
}

/// On a thread, so that Ctrl+C can cancel it in good order.
Result applyInterruptibly(const Fixer& fixer, const Plan& plan)
{
    Result result;
    QObject context;
    std::stop_source cancel;
    onInterrupt(&context, [&] { cancel.request_stop(); });
    std::jthread runner([&] {
        QString shown;
        Seconds shownAt{};
        int shownStep = -1;
        result = fixer.apply(plan, cancel.get_token(), [&](const Progress& progress) {
            if (progress.stepsDone == shownStep && (progress.text() == shown || steadyNow() - shownAt < 1s))
                return;
            shownStep = progress.stepsDone;
            shownAt = steadyNow();
            complain(shown = progress.text());
        });
        QMetaObject::invokeMethod(qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    });
    QCoreApplication::exec();
    runner.join();
    return result;
}

int planOrApply(const Fixer& fixer, const ActionRequest& request, const Options& options)
{
    const Plan plan = fixer.plan(request);
    if (options.format != Format::Json)
        print(planAsText(plan));

    std::optional<Result> result;
    if (const QString refusal = plan.refusal(); !refusal.isEmpty())
        result = {Result::Refused, "Refused: " + refusal};
    else if (plan.pendingSteps().empty())
        result = {Result::NothingToDo, "Nothing to do."};
    else if (options.apply)
        result = applyInterruptibly(fixer, plan);

    if (options.format == Format::Json) {
        QJsonObject json = result ? resultAsJson(*result) : QJsonObject{{"status", "planned"}};
        json["action"] = request.id.toString();
        json["plan"] = planAsJson(plan);
        if (plan.jobs)
            json["matched"] = *plan.jobs;
        if (result && !result->run.isEmpty())
            json["run"] = result->run;
        printJson(json);
    } else {
        print(result ? resultAsText(*result) : "\nNothing has been changed. Add --apply to run it.\n");
        if (result && result->jobs && result->jobs->changed > 0 && !request.undo && plan.reversal == Reversal::Undoable)
            print(say("To take it back: queuescope jobs CONN --undo --run %1 --apply\n", result->run));
    }
    return result && result->status > Result::NothingToDo ? exitRefusedOrFailed : 0;
}

} // namespace

int operateOnJobs(const Fixer& fixer, const Options& options)
{
    if (options.listsRuns) {
        const UndoStore runs = fixer.jobRuns();
        options.format == Format::Json ? printJson({{"runs", runsAsJson(runs)}}) : print(runsAsText(runs));
        return 0;
    }
    const JobFilter& filter = options.search.filter;
    ActionRequest request = options.request;
    const JobOperation operation =
        options.operation ? *options.operation : fixer.jobRuns().find({}, filter, request.run).operation;
    request.id = {actionKindOf(operation), filter.queue};
    request.jobs = filter;
    return planOrApply(fixer, request, options);
}

int runFix(const Options& options)
{
    const qsizetype given = options.arguments.size();
    if (given < 1 || given > 2 || (given == 1 && (options.apply || options.request.undo)))
        throw Error("fix takes a connection string and one action; without an action it lists those that apply");
    const Config config = configFor(options);
    const Fixer fixer = Source::resolve(options.arguments[0], config).fixer(config);
    ActionRequest request = options.request;
    request.id = ActionId::parse(options.arguments.value(1));
    if (given == 2)
        actionFor(request);
    try {
        return given == 1 ? listActions(fixer, options) : planOrApply(fixer, request, options);
    } catch (const Error& error) {
        complain(error.message());
        return exitRefusedOrFailed;
    }
}

} // namespace qs
