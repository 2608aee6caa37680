#pragma once

#include "models/presenters/joboffers.h"

#include <QWidget>

class QPushButton;

namespace qs {

/// What can be done to the one job that is shown.
class JobButtons : public QWidget
{
    Q_OBJECT
public:
    JobButtons();

    /// Null for none. A job that is only shown as the newest match is not chosen, and cannot be cancelled.
    void display(const Job* job, bool isChosen, const JobMatches& matches);

signals:
    void editWanted(const qs::JobRef& job, const qs::ActionRequest& request);
    void chosen(const qs::ActionRequest& request);

private:
    struct Button {
        QPushButton* widget = nullptr;
        ActionRequest request;
    };

    JobRef m_job;
    Button m_edit;
    Button m_copy;
    Button m_cancel;
};

} // namespace qs
