#pragma once

#include "models/figures/jobs.h"

#include <QWidget>

class QMenu;
class QProgressBar;
class QPushButton;

namespace qs {

class ElidedLabel;

/// What a search has found and how far it has got, with the ways to stop, finish or widen it.
class JobStatusBar : public QWidget
{
    Q_OBJECT
public:
    JobStatusBar(QWidget* knownFailures, QMenu* exports);

    void display(const JobSearch& search, const JobMatches& matches, Instant readAt);
    /// Until the next display.
    void showProblem(const QString& text);

signals:
    void stopWanted();
    void wholeSearchWanted();
    void longerListWanted();
    void filterWanted(const qs::JobFilter& filter);

private:
    QPushButton* addButton(const QString& label, const QString& name);

    JobFilter m_filter;
    ElidedLabel* m_status;
    ElidedLabel* m_problem;
    QProgressBar* m_progress;
    QPushButton* m_stop;
    QPushButton* m_searchAll;
    QPushButton* m_allQueues;
    QPushButton* m_listMore;
    QPushButton* m_clear;
};

} // namespace qs
