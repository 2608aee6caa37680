#include "models/presenters/jobtables.h"

namespace qs {

Table jobTable(const JobMatches& matches)
{
    Table table{{"Id", "Queue", "State", "Created", "Kind", "Attempts", "Error"}};
    for (const Job& job : matches.jobs) {
        table.rows.push_back(
            {job.id,
             {job.id, job.queue.name, jobStateName(job.state), job.createdAt ? formatClock(*job.createdAt) : "",
              job.kind, job.attempts ? Cell(*job.attempts) : Cell(), oneLine(job.error).left(100)}});
    }
    return table;
}

Table shareTable(const QString& heading, const std::vector<JobShare>& shares)
{
    Table table{{"Jobs", heading}, {}, "None recorded"};
    for (const JobShare& share : shares)
        table.rows.push_back({share.name, {share.jobs, share.name}});
    return table;
}

} // namespace qs
