#pragma once

#include "models/presenters/wallboard.h"

#include <QKeyEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QWidget>

namespace qs {

class ChartStack;

/// The read-only screen for a room. It has no control, no dialog and no way to an action.
class WallScreen : public QWidget
{
public:
    explicit WallScreen(const Fleet& fleet);

    /// The tiles on show.
    std::vector<const WallBoard::Tile*> visibleTiles() const { return m_board.page(m_page, m_columns * m_rows); }
    const WallBoard& board() const { return m_board; }
    void turnPage();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void refresh();
    void layOut();
    void paintBanner(QPainter& painter) const;

    const Fleet& m_fleet;
    WallBoard m_board;
    ChartStack* m_charts;
    /// Everything is laid out on a canvas whose shorter side is 1080, and scaled by this.
    double m_scale = 1;
    QRectF m_banner;
    QRectF m_grid;
    QRectF m_chartTitle;
    QRectF m_footer;
    int m_columns = 1;
    int m_rows = 1;
    int m_page = 0;
};

} // namespace qs
