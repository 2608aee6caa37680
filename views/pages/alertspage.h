#pragma once

#include "views/pages/page.h"

#include <QPointer>

class QPushButton;

namespace qs {

class ActionBar;
class AlertPane;
class TableView;

/// Every alert, with the evidence, cause and next step of the selected one.
class AlertsPage : public Page
{
    Q_OBJECT
public:
    AlertsPage();

    void display(const Selection& selection) override;
    void selectAlert(const QString& rowKey);

signals:
    void noteWanted(const QString& alertId);
    void chartsWanted(const QString& alertId);
    void jobsWanted(const qs::JobFilter& filter);

private:
    const Alert* current() const;
    void showCurrent();

    QPointer<SourceView> m_monitor;
    TableView* m_table;
    AlertPane* m_detail;
    QPushButton* m_showJobs;
    QPushButton* m_showCharts;
    QPushButton* m_copySql;
    ActionBar* m_actions;
};

} // namespace qs
