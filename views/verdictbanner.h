#pragma once

#include "views/actionbar.h"
#include "views/elidedlabel.h"

#include <QPushButton>

namespace qs {

/// The one sentence at the top of the window.
class VerdictBanner : public QWidget
{
    Q_OBJECT
public:
    VerdictBanner();

    /// Its headline is shown as it is.
    void setVerdict(const Verdict& verdict);
    /// The jobs that the headline is about, if it is about any.
    void setJobs(const std::optional<JobFilter>& jobs);
    /// For when the charts on show are not of the queue that the headline is about.
    void offerCharts(bool offers) { m_showCharts->setVisible(offers); }
    ActionBar* actions() const { return m_actions; }

signals:
    void checksWanted();
    void incidentWanted();
    void chartsWanted();
    void jobsWanted(const qs::JobFilter& filter);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareLines();

    Health m_health = Health::Unknown;
    ElidedLabel* m_headline;
    ElidedLabel* m_detail;
    QPushButton* m_checks;
    QPushButton* m_showJobs;
    QPushButton* m_showCharts = new QPushButton("Show charts");
    QPushButton* m_showIncident = new QPushButton("Open incident");
    JobFilter m_jobs;
    ActionBar* m_actions = new ActionBar("Verdict");
};

} // namespace qs
