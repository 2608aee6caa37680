#pragma once

#include "models/monitor/requests.h"
#include "views/pages/page.h"

namespace qs {

class TableView;

/// The newest jobs of a queue. It reads when asked, on a connection of its own, not at each poll.
class JobsPage : public Page
{
public:
    JobsPage();

    void display(const Selection& selection) override;

private:
    Selection m_selection;
    TableView* m_jobs;
    SourceRequest m_request;
};

} // namespace qs
