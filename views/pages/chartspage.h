#pragma once

#include "views/pages/page.h"

class QPushButton;

namespace qs {

class AlertPane;
class ChartStack;
class ExportMenu;
class ElidedLabel;
class TableView;

/// One queue's charts, above its source's alerts.
class ChartsPage : public Page
{
    Q_OBJECT
public:
    ChartsPage();

    void display(const Selection& selection) override;

    /// Notes the selection without drawing it, for exports from another page.
    void follow(const Selection& selection);
    /// Goes to the time and the queue of an alert, with its evidence beside the list, until the user goes back to live.
    void showAlert(const QString& id);
    void setSpan(Seconds span);
    ExportMenu* exports() const { return m_exports; }

signals:
    void alertActivated(const QString& rowKey);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* buildToolbar();
    /// In a low window the charts need all the room, and the Alerts page has the list.
    void showListsIfRoom();

    ElidedLabel* m_title;
    ChartStack* m_charts;
    QWidget* m_lists = new QWidget;
    TableView* m_alerts;
    TableView* m_groups;
    AlertPane* m_evidence;
    ExportMenu* m_exports;
    Selection m_selection;
    Selection m_charted;
    QString m_alertId;
};

} // namespace qs
