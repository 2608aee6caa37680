#pragma once

#include "models/monitor/sourceview.h"
#include "models/presenters/runningjobs.h"

#include <QPointer>
#include <QWidget>

class QPushButton;

namespace qs {

class ElidedLabel;
class TableView;

/// A source's running jobs. It searches only while it is shown, with one request at a time and a rest between them.
class RunningJobsPane : public QWidget
{
    Q_OBJECT
public:
    RunningJobsPane();

    /// The capacities are those of the source's latest sample.
    void display(SourceView& monitor, const std::vector<Capacity>& capacities);
    bool isLoading() const { return m_isAsking && !m_hasList; }

signals:
    void jobsWanted(const qs::JobFilter& filter);

private:
    void search();
    void dateNext(int most);
    void endRequests();
    void showJobs();
    void openJob();

    TableView* m_table;
    ElidedLabel* m_note;
    QPushButton* m_open;
    QPointer<SourceView> m_monitor;
    std::vector<Capacity> m_capacities;
    RunningJobs m_jobs;
    TimesByKind m_earlier;
    Instant m_recalledAt;
    Instant m_askedAt;
    Instant m_listedAt;
    Instant m_nextSearchAt;
    /// Why the list is not whole.
    QString m_problem;
    bool m_isAsking = false;
    bool m_hasList = false;
    SourceRequest m_request;
};

} // namespace qs
