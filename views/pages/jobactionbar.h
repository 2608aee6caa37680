#pragma once

#include "models/presenters/joboffers.h"

#include <QWidget>

class QPushButton;

namespace qs {

class ElidedLabel;

/// The operations on the selected jobs or on all that match. A click opens a plan, and changes nothing yet.
class JobActionBar : public QWidget
{
    Q_OBJECT
public:
    JobActionBar();

    /// A new selection becomes what the buttons act on.
    void display(const JobFilter& filter, const JobMatches& matches, const std::vector<JobRef>& selected);
    void setPaused(bool isPaused);

signals:
    void chosen(const qs::ActionRequest& request);

private:
    JobOffer offer(JobOperation operation) const;
    void updateButtons();

    JobFilter m_filter;
    JobMatches m_matches;
    std::vector<JobRef> m_selected;
    bool m_isPaused = false;
    QPushButton* m_onSelection;
    QPushButton* m_onAll;
    std::map<JobOperation, QPushButton*> m_buttons;
    ElidedLabel* m_note;
};

} // namespace qs
