#include "models/actions/jobs/jobtask.h"

#include "models/sample/format.h"

namespace qs {

const JobTable& JobContext::table(const QString& reference) const
{
    const auto found =
        std::ranges::find_if(tables, [&](const JobTable& each) { return each.table.reference == reference; });
    if (found == tables.end())
        throw Error(say("%1 is no longer a queue table.", reference));
    return *found;
}

TextRows JobContext::execute(const QStringList& statements) const
{
    // The line break ends any comment.
    if (link.dialect() == Dialect::Postgres && !statements.isEmpty())
        return link.query(statements.join("\n;"));
    TextRows last;
    for (const QString& statement : statements)
        last = link.query(statement);
    return last;
}

void addTally(const JobTally& tally, qint64 planned, const QString& done, Result& result)
{
    result.jobs = tally;
    const auto were = [](qint64 jobs) { return formatCount(jobs, "job") + (jobs == 1 ? " was" : " were"); };
    result.message += say(" %1 %2.", were(tally.changed), done);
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
