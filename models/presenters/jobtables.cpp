#include "models/presenters/jobtables.h"

namespace qs {

Table jobTable(const JobPage& page)
{
    Table table{{"Id", "State", "For", "Kind", "Error"}, {}, "No such job"};
    for (const Job& job : page.jobs)
        table.rows.push_back({job.id, {job.id, job.state, job.age, job.kind, job.error}, job.payload});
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
