#pragma once

#include "models/presenters/incidentplots.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QScrollArea;

namespace qs {

class ChainView;
class ElidedLabel;
class GrowingText;
class IncidentCard;
class PlotsView;

/// The page of one incident. Its owner brings the buttons.
class IncidentView : public QWidget
{
public:
    enum Spot { Header, Fix, Charts, Timeline, Evidence };

    IncidentView();

    void addButton(Spot spot, QWidget* button);
    void display(const IncidentStory& story, IncidentPlots charts);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Tile {
        IncidentCard* card;
        QLabel* value;
        QLabel* label;
    };

    QLayout* buildHeader();
    QLayout* buildTiles();
    QWidget* buildBody();
    void showTiles(const IncidentStory& story);

    QString m_shownId;
    QBoxLayout* m_buttons = nullptr;
    QLabel* m_icon;
    QLabel* m_state;
    ElidedLabel* m_when;
    ElidedLabel* m_headline;
    QLabel* m_staleness;
    QScrollArea* m_scroll;
    std::vector<Tile> m_tiles;
    QBoxLayout* m_columns = nullptr;
    IncidentCard* m_fix;
    QBoxLayout* m_fixButtons = nullptr;
    QLabel* m_nextStep;
    IncidentCard* m_why;
    ChainView* m_chain;
    IncidentCard* m_overTime;
    PlotsView* m_plots;
    QLabel* m_key;
    QLabel* m_caption;
    IncidentCard* m_timeline;
    GrowingText* m_events;
    IncidentCard* m_done;
    GrowingText* m_actions;
    IncidentCard* m_evidence;
    GrowingText* m_facts;
};

} // namespace qs
