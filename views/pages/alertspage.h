#pragma once

#include "models/presenters/chartdata.h"
#include "models/presenters/incidents.h"
#include "views/pages/page.h"

#include <QPointer>

class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace qs {

class ActionBar;
class IncidentList;
class IncidentView;
struct IncidentStory;

/// A source's incidents, open and past, beside the page of the chosen one.
class AlertsPage : public Page
{
    Q_OBJECT
public:
    AlertsPage();

    void display(const Selection& selection) override;
    bool isLoading() const override { return m_isRecalling; }
    bool usesSidebar() const override { return false; }
    /// Chooses the incident that has this alert.
    void showIncident(const QString& alertId);
    /// Offers Acknowledge, which that fleet carries out.
    void acknowledgeThrough(Fleet& fleet);

signals:
    void noteWanted(const QString& alertId);
    void chartsWanted(const QString& alertId);
    void jobsWanted(const qs::JobFilter& filter);
    void reported(const QString& message);

private:
    void buildButtons();
    QWidget* buildEmptyState();
    /// The one on show, valid until the next update.
    std::optional<AlertGroup> current() const;
    void refresh();
    void showStory(const AlertGroup& incident);
    void showOnCall(const AlertGroup& incident);
    /// Asks the history file for the story's time, unless what it last gave will do.
    void recallIfNeeded(const IncidentStory& story);
    void saveReport();

    QPointer<SourceView> m_monitor;
    QPointer<Fleet> m_fleet;
    /// Any alert of the incident that the user chose. Until then, the first incident is shown.
    QString m_chosenId;
    QString m_shownId;
    ChartData m_charts;
    bool m_isRecalling = false;

    QStackedWidget* m_stack;
    QLabel* m_emptyTitle;
    QLabel* m_emptyText;
    QLabel* m_count;
    QLineEdit* m_filter;
    IncidentList* m_list;
    IncidentView* m_view;
    ActionBar* m_actions;
    QPushButton* m_acknowledge = nullptr;
    QPushButton* m_showJobs = nullptr;
    QPushButton* m_copySql = nullptr;
};

} // namespace qs
