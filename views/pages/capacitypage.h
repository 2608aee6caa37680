#pragma once

#include "models/rules/capacity.h"
#include "views/pages/page.h"

class QDoubleSpinBox;
class QSlider;

namespace qs {

class ElidedLabel;
class FigureTile;
class RunningJobsPane;
class TableView;

/// One queue's slots, what more of them would do, and the jobs that are in them.
class CapacityPage : public Page
{
    Q_OBJECT
public:
    CapacityPage();

    void display(const Selection& selection) override;
    bool isLoading() const override;
    bool usesSidebar() const override { return false; }

signals:
    void selectionWanted(const qs::Selection& selection);
    void pageWanted(const QString& name);
    void jobsWanted(const qs::JobFilter& filter);

private:
    QWidget* buildWhatIf();
    void offerUnits();
    void showClearing();

    std::vector<FigureTile*> m_tiles;
    ElidedLabel* m_title;
    QDoubleSpinBox* m_units;
    QSlider* m_slider;
    ElidedLabel* m_clearing;
    ElidedLabel* m_caveat;
    TableView* m_queues;
    RunningJobsPane* m_running;
    Selection m_selection;
    Capacity m_capacity;
    /// Until the user chooses a number, the control follows the present one.
    bool m_hasChosenUnits = false;
    bool m_isDisplaying = false;
};

} // namespace qs
