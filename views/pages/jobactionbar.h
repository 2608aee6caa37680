#pragma once

#include "models/presenters/joboffers.h"

#include <QWidget>

class QCheckBox;
class QPushButton;

namespace qs {

class ElidedLabel;

/// Enables a button as it is offered, and says why where it is not.
void showOffer(QPushButton& button, const QString& refusal);

/// The operations on the jobs that the user has chosen: the selected ones, or all that match. A click opens a plan, and
/// changes nothing yet.
class JobActionBar : public QWidget
{
    Q_OBJECT
public:
    JobActionBar();

    /// A new selection becomes what the buttons act on.
    void display(const JobFilter& filter, const JobMatches& matches, const std::vector<JobRef>& selected);
    /// All matches have to be chosen anew after each search.
    void disarm();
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
    QCheckBox* m_onAll;
    std::map<JobOperation, QPushButton*> m_buttons;
    ElidedLabel* m_note;
};

} // namespace qs
