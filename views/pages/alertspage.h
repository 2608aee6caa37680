#pragma once

#include "views/pages/page.h"

class QPushButton;
class QTextEdit;

namespace qs {

class ActionBar;
class TableView;

/// Every alert, with the evidence, cause and next step of the selected one.
class AlertsPage : public Page
{
    Q_OBJECT
public:
    AlertsPage();

    void display(const Selection& selection) override;
    void selectAlert(const QString& rowKey);

private:
    const Alert* current() const;
    void showCurrent();

    SourceMonitor* m_monitor = nullptr;
    TableView* m_table;
    QTextEdit* m_detail;
    QString m_shownHtml;
    QPushButton* m_copySql;
    ActionBar* m_actions;
};

} // namespace qs
