#include "models/stores/sql/operations/changeplan.h"

#include "models/figures/format.h"
#include "models/jobs/jsontext.h"
#include "models/jobs/payloadfields.h"
#include "models/stores/sql/operations/jobcopies.h"
#include "models/stores/sql/operations/payloadwriter.h"
#include "models/text/secrets.h"

namespace qs {

namespace {

constexpr qsizetype longestInPreview = 120;

/// As in "Retry 17 jobs".
QString changeInWords(JobOperation operation, const QString& jobs)
{
    static constexpr const char* words[]{"Retry %1",  "Run %1 now",   "Cancel %1",
                                         "Delete %1", "Send %1 back", "Enqueue a copy of %1"};
    return say(words[static_cast<size_t>(operation)], jobs);
}

/// It goes in the journal, so it has no values.
QString editsInWords(const std::vector<FieldEdit>& edits)
{
    QStringList fields;
    for (const FieldEdit& edit : edits)
        fields << (edit.path.isEmpty() ? "the payload" : '"' + edit.path.join('.') + '"');
    return fields.isEmpty() ? QString() : maskSecrets(say(", with %1 edited", fields.join(", ")));
}

QString shownValueAt(const QString& payload, const FieldPath& path)
{
    if (jsonValueAt(payload, path).isNull())
        return "(not set)";
    const QString masked = maskedJson(payload);
    const QStringView value = whyNotJson(masked).isEmpty() ? jsonValueAt(masked, path) : QStringView();
    return value.isNull() ? "***" : oneLine(value.left(longestInPreview).toString());
}

void requireOperation(const JobContext& context)
{
    QStringList reasons;
    for (const JobTable& jobs : context.tables) {
        if (!jobs.isArchive && JobSql(jobs).queuesNamed(context.filter))
            reasons << offersOf(jobs).at(context.operation);
    }
    reasons.removeDuplicates();
    if (!reasons.isEmpty() && !reasons.contains(QString()))
        throw Error(reasons.join(' '));
}

void describeLeftOut(const JobContext& context, const JobSelection& selection, Plan& plan)
{
    for (const QString& problem : selection.problems + selection.whyUnavailable)
        selection.jobs > 0 ? plan.warn(problem + " Its jobs are left out.") : plan.refuse(problem);
    if (selection.held > 0)
        plan.warn(say("Left out, because a worker holds them: %1.", formatCount(selection.held, "job")));
    if (selection.heldAndNamed > 0 && context.operation == JobOperation::Cancel) {
        const QString why = "This library has no way to stop a running job from its database. Stop its worker, or "
                            "cancel the job once it has ended.";
        selection.jobs > 0 ? plan.warn(why) : plan.refuse(why);
    }
    if (selection.done > 0) {
        plan.warn(say("This finishes a run that was stopped. Left out, because that run copied or made them: %1.",
                      formatCount(selection.done, "job")));
    }
}

void describeSelection(const JobContext& context, const JobSelection& selection, Plan& plan)
{
    const QString done = doneWordOf(context.operation);
    if (selection.jobs == 0)
        return plan.pass(say("No job that was found is in a state from which it can be %1.", done));

    constexpr qsizetype mostQueues = 5;
    QStringList shares;
    for (const auto& [queue, jobs] : selection.queues) {
        const QString name = selection.tables.size() > 1 ? say("%1 (%2)", queue.name, queue.table) : queue.name;
        shares << say("%1 in %2", formatCount(jobs), name);
    }
    const QString more = shares.size() > mostQueues
                             ? say(", and more in %1", formatCount(shares.size() - mostQueues, "other queue"))
                             : "";
    plan.pass(say("%1 can be %2: %3%4.", formatCount(selection.jobs, "job"), done, shares.mid(0, mostQueues).join(", "),
                  more));
    plan.pass(
        context.operation == JobOperation::Clone
            ? "Each is copied once, if it is still in the same state, and stays as it is. A copy is ready at once."
            : "Only these are changed, and only if they are still in the same state.");
}

void addPreview(const JobContext& context, const Job& job, Plan& plan)
{
    const QString state = jobStateName(job.state);
    plan.preview.push_back({describeJob({job.id, job.kind}),
                            job.error.isEmpty() ? state : state + ": " + oneLine(job.error).left(longestInPreview),
                            doneWordOf(context.operation)});
    const auto& edits = plan.request.edits;
    const auto jobs =
        std::ranges::find(context.tables, job.queue.table, [](const JobTable& each) { return each.table.mainTable; });
    if (edits.empty() || jobs == context.tables.end())
        return;
    const std::vector<FieldPath> arguments = argumentPaths(jobs->table.layout.listing.arguments.text);
    const QString edited = editedPayload(job.payload, edits, arguments);
    for (const FieldEdit& edit : edits) {
        const FieldPath path = pathOfEdit(job.payload, edit, arguments);
        plan.preview.push_back({path.isEmpty() ? "Its payload" : "Its " + path.join('.'),
                                shownValueAt(job.payload, path), shownValueAt(edited, path)});
    }
}

void checkPrivileges(const JobContext& context, const QString& statement, Plan& plan)
{
    const char* dryRun = context.link.sql().dryRun;
    if (const auto error = dryRun ? context.session.tryRead({dryRun + statement}).error : std::nullopt;
        error && error->isDenied())
        plan.refuse(say("This role lacks the privilege: %1. Run it as the application's role.", error->message()));
}

void addStep(JobContext& context, const JobSelection& selection, const JobChunk& sample, Plan& plan)
{
    const JobRows& rows = context.rowsOf(sample.table, context.operation);
    const OperationSql& operation = rows.operation();
    const OperationDescription& description = operation.description;
    const QueueTable& table = operation.sql.table();
    QStringList shown;
    if (context.operation == JobOperation::Clone) {
        shown << copyStatement(rows, "<each job>", "<a new UUID>");
        checkPrivileges(context, copyStatement(rows, "false", "NULL"), plan);
    }
    if (!plan.request.edits.empty()) {
        shown << payloadUpdate(rows, "<its edited payload>",
                               context.operation == JobOperation::Clone ? "<each copy>" : "<each job>");
        checkPrivileges(context, payloadUpdate(rows, "NULL", "false"), plan);
    }
    const bool changesSome = selection.stopped < selection.jobs;
    for (const QString& statement : (changesSome ? description.statements : QStringList()) +
                                        (selection.stopped > 0 ? description.stop : QStringList())) {
        shown << operation.bound(
            statement, {{"jobs", "<the jobs of a batch>"}, {"ids", "<their ids>"}, {"queue", "<their queue>"}});
        checkPrivileges(context, operation.filled(statement, sample.queue, sample.ids), plan);
    }
    plan.steps.push_back({.title = changeInWords(context.operation, "the jobs in " + table.name) + ", in batches",
                          .sql = shown.join(";\n")});
    if (!plan.tables.contains(table.mainTable))
        plan.tables << table.mainTable;
    if (changesSome && !description.note.isEmpty())
        plan.warn(description.note);
    if (selection.stopped > 0 && !description.stopNote.isEmpty())
        plan.warn(description.stopNote);
}

QString planUndo(const JobContext& context, const JobSelection& selection, Plan& plan)
{
    // Its worker has let go of it, so putting its row back would leave it running with nobody at work.
    if (selection.stopped == selection.jobs) {
        const QString why = "A job that was stopped cannot go on. Enqueue a copy to run it again.";
        plan.reversal = Reversal::Irreversible;
        plan.warn("There is no undo. " + why);
        return why;
    }
    if (selection.stopped > 0)
        plan.warn(say("An undo leaves out the running jobs that are stopped: %1.", formatCount(selection.stopped)));
    qint64 bytesPerJob = 200;
    QString why;
    for (const auto& entry : selection.tables) {
        const OperationSql operation(context.table(entry.first), context.operation);
        if (operation.mayDelete())
            bytesPerJob = 500;
        if (!operation.description.whyNoUndo.isEmpty())
            why = operation.description.whyNoUndo;
    }
    const qint64 bytes = selection.jobs * bytesPerJob + selection.payloadBytes;
    if (why.isEmpty() && bytes > UndoStore::largestRun) {
        why = say("The rows would take about %1, and an undo file holds at most %2.", formatBytes(bytes),
                  formatBytes(UndoStore::largestRun));
    }
    if (const qint64 used = UndoStore::bytesInUse(); why.isEmpty() && used + bytes > UndoStore::largestTotal) {
        why = say("The rows would take about %1. Earlier runs hold %2, and at most %3 are kept.", formatBytes(bytes),
                  formatBytes(used), formatBytes(UndoStore::largestTotal));
    }
    if (why.isEmpty() && plan.request.saving == Saving::Off)
        why = "Its rows are not saved, because of --no-undo.";
    plan.reversal = why.isEmpty() ? Reversal::Undoable : Reversal::Irreversible;
    const bool isClone = context.operation == JobOperation::Clone;
    if (why.isEmpty() && isClone)
        plan.pass("For 7 days, an undo removes the copies that have not started.");
    else if (why.isEmpty())
        plan.pass(say("For an undo, their rows are saved in a private file on this machine (up to %1) for 7 days.",
                      formatBytes(bytes)));
    else if (plan.request.saving == Saving::Required)
        plan.refuse(say("There is no undo. %1 Choose fewer jobs, or add --no-undo.", why));
    else
        plan.warn(say("There is no undo. %1%2", why,
                      isClone ? " If it is stopped, a second run copies every match again." : ""));
    return why;
}

} // namespace

QString doneWordOf(JobOperation operation)
{
    static constexpr const char* words[]{"retried", "made ready to run", "cancelled", "deleted", "sent back", "copied"};
    return words[static_cast<size_t>(operation)];
}

QString planChange(JobContext& context, const QSet<QString>& done, Plan& plan)
{
    const JobOperation operation = context.operation;
    const QString jobs = maskSecrets(context.filter.describe());
    plan.summary = changeInWords(operation, jobs);
    requireOperation(context);
    if (!plan.selection) {
        plan.selection = std::make_shared<JobSelection>(
            context.session, context.tables, SelectionRequest{operation, context.filter, plan.request.edits, done},
            context.stopPlanning);
    }
    const JobSelection& selection = *plan.selection;
    plan.jobs = selection.jobs;
    describeLeftOut(context, selection, plan);
    describeSelection(context, selection, plan);
    if (selection.jobs == 0)
        return {};

    for (const Job& job : selection.examples)
        addPreview(context, job, plan);
    plan.summary = say("%1%2: %3", changeInWords(operation, formatCount(selection.jobs, "job")),
                       editsInWords(plan.request.edits), jobs);
    const bool removesJobs = operation == JobOperation::Delete || operation == JobOperation::Cancel;
    plan.takesEveryJob = removesJobs && context.filter == JobFilter{.table = context.filter.table};
    if (plan.takesEveryJob && !plan.request.mayTakeEveryJob)
        plan.refuse("There is no filter, so this would take every job of every queue. Give one, or add --all.");
    plan.locks =
        operation == JobOperation::Clone && !context.link.sql().hasOneWriter() ? "Only the new rows." : context.locks();
    const double usualJobsPerSecond = operation == JobOperation::Clone || !plan.request.edits.empty() ? 2000 : 10'000;
    const double rate = std::min(context.jobsPerSecond.value_or(usualJobsPerSecond), usualJobsPerSecond);
    plan.expectedTime = 100ms + Seconds(static_cast<double>(selection.jobs) / rate);
    for (const auto& entry : selection.tables)
        addStep(context, selection, entry.second, plan);
    return planUndo(context, selection, plan);
}

} // namespace qs
