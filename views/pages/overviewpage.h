#pragma once

#include "views/pages/page.h"

class QPushButton;

namespace qs {

class ChartStack;
class ElidedLabel;
class TableView;

/// One queue's charts, above its source's alerts.
class OverviewPage : public Page
{
    Q_OBJECT
public:
    OverviewPage();

    void display(const Selection& selection) override;

signals:
    void alertActivated(const QString& rowKey);

private:
    QLayout* buildToolbar();

    ElidedLabel* m_title;
    ChartStack* m_charts;
    TableView* m_alerts;
    TableView* m_groups;
};

} // namespace qs
