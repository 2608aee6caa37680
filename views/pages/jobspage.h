#pragma once

#include "models/monitor/requests.h"
#include "models/sample/jobs.h"
#include "views/pages/page.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace qs {

class ElidedLabel;
class TableView;

/// What a queue's jobs are. It reads when asked, on a connection of its own, not at each poll.
class JobsPage : public Page
{
public:
    JobsPage();

    void display(const Selection& selection) override;

private:
    QLayout* buildToolbar();
    QLayout* buildPager();
    void load(int page);
    void showJobs(const JobPage& page, const QString& error);

    Selection m_selection;
    JobQuery m_query;
    QLineEdit* m_find;
    QCheckBox* m_payloads;
    QPushButton* m_previous;
    QPushButton* m_next;
    ElidedLabel* m_status;
    TableView* m_jobs;
    TableView* m_kinds;
    TableView* m_errors;
    QPlainTextEdit* m_payload;
    SourceRequest m_request;
};

} // namespace qs
