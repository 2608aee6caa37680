#include "views/pages/jobspage.h"

#include "models/presenters/jobexport.h"
#include "models/presenters/jobtables.h"
#include "views/tableview.h"

#include <QBoxLayout>

namespace qs {

JobsPage::JobsPage() : m_jobs(new TableView("Jobs"))
{
    (new QVBoxLayout(this))->addWidget(m_jobs);
}

void JobsPage::display(const Selection& selection)
{
    if (std::exchange(m_selection, selection) == selection)
        return;
    const QueueId queue = selection.queue.value_or(QueueId());
    m_request = selection.monitor->searchJobs({.filter = {queue.table, queue.name}, .timeLimit = 3s},
                                              [this](const JobMatches& matches, const QString& error) {
                                                  Table table = jobTable(matches);
                                                  table.whenEmpty = error.isEmpty() ? describeMatches(matches) : error;
                                                  m_jobs->setTable(table);
                                              });
}

} // namespace qs
