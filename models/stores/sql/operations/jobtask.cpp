#include "models/stores/sql/operations/jobtask.h"

#include "models/figures/format.h"

namespace qs {

const JobTable& JobContext::table(const QString& reference) const
{
    const auto found =
        std::ranges::find_if(tables, [&](const JobTable& each) { return each.table.reference == reference; });
    if (found == tables.end())
        throw Error(say("%1 is no longer a queue table.", reference));
    return *found;
}

JobRows& JobContext::rowsOf(const QString& reference, JobOperation ofRun, const ImageColumns& saved)
{
    return knownRows.try_emplace({reference, ofRun, saved}, link, OperationSql(table(reference), ofRun), saved)
        .first->second;
}

QString JobContext::locks() const
{
    return link.sql().hasOneWriter()
               ? "The file's write lock, for one short batch at a time, with a pause after each."
               : "The rows of one short batch at a time. A job that is locked is skipped, not waited for.";
}

TextRows JobContext::execute(const QStringList& statements) const
{
    // The line break ends any comment.
    if (link.sql().runsScripts && !statements.isEmpty())
        return link.query(statements.join("\n;"));
    TextRows last;
    for (const QString& statement : statements)
        last = link.query(statement);
    return last;
}

void addTally(const BatchRunner* runner, qint64 planned, const QString& done, Result& result)
{
    const JobTally tally = runner ? runner->tally() : JobTally();
    result.jobs = tally;
    const auto were = [](qint64 jobs) { return formatCount(jobs, "job") + (jobs == 1 ? " was" : " were"); };
    result.message += say(" %1 %2.", were(tally.changed), done);
    if (tally.renumbered > 0)
        result.message +=
            say(" Of those, %1 got a new id, since a new job has the old one.", formatCount(tally.renumbered));
    if (runner && runner->jobsInDoubt() > 0)
        result.message += say(" The commit of %1 more got no answer; the next run or undo asks the server about it.",
                              formatCount(runner->jobsInDoubt()));
    const std::pair<qint64, const char*> skipped[]{{tally.held, "held by a worker"},
                                                   {tally.movedOn, "changed by something else in the meantime"},
                                                   {tally.conflicting, "in conflict with another job's unique key"}};
    for (const auto& [jobs, why] : skipped) {
        if (jobs > 0)
            result.message += say(" %1 skipped as %2.", were(jobs), why);
    }
    const qint64 left = planned - tally.changed;
    result.proof.push_back({"Jobs of the preview that are not " + done, formatCount(planned), formatCount(left),
                            static_cast<double>(planned), static_cast<double>(left)});
}

} // namespace qs
