#pragma once

#include "models/presenters/overview.h"
#include "views/pages/page.h"

class QGridLayout;
class QLabel;

namespace qs {

class ElidedLabel;
class FigureTile;
class TwoLineList;

/// Whether anything is wrong in any source, and why. The verdict itself is the banner above it.
class OverviewPage : public Page
{
    Q_OBJECT
public:
    explicit OverviewPage(const Fleet& fleet);

    void display(const Selection& selection) override;
    bool usesSidebar() const override { return false; }

signals:
    void selectionWanted(const qs::Selection& selection);
    void pageWanted(const QString& name);
    void jobsWanted(const qs::JobFilter& filter);
    /// Of the source that has just been asked for.
    void incidentWanted(const QString& alertId);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Tiles that share a grid evenly.
    struct Tiles {
        QWidget* box = nullptr;
        std::vector<FigureTile*> all;
        /// The tiles and the columns of the present layout.
        std::pair<int, int> shape;

        void display(std::vector<FigureCard> cards, int mostColumns, TimeRange range);
    };

    Tiles makeTiles(const QString& name, int count, double figureScale);
    QWidget* buildCauses();
    void refresh();
    void open(const FigureCard& card);
    void openIncident(const QModelIndex& index);

    const Fleet& m_fleet;
    QWidget* m_causes = nullptr;
    std::vector<std::pair<QLabel*, ElidedLabel*>> m_causeLines;
    Tiles m_totals;
    Tiles m_queues;
    Tiles m_signals;
    QLabel* m_queuesTitle;
    QLabel* m_span;
    QLabel* m_signalsTitle;
    QLabel* m_incidentsTitle;
    TwoLineList* m_incidentList;
    std::vector<IncidentLine> m_incidents;
};

} // namespace qs
