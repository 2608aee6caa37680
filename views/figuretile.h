#pragma once

#include "models/presenters/overview.h"

#include <QAbstractButton>

namespace qs {

/// A figure in large type above its trend. It is a button that leads to the details.
class FigureTile : public QAbstractButton
{
public:
    /// The size of the figure, as a multiple of the window's type.
    explicit FigureTile(double figureScale);

    /// A title too long for the tile is cut so that it differs from its neighbours'.
    void display(FigureCard card, TimeRange range, QStringList neighbours = {});
    const FigureCard& card() const { return m_card; }

    QSize minimumSizeHint() const override;
    QSize sizeHint() const override { return minimumSizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QFont figureFont(double zoom) const;
    /// Each takes its line off the top of the box.
    void paintTitle(QPainter& painter, QRect& box) const;
    void paintFigure(QPainter& painter, QRect& box) const;
    void paintTrends(QPainter& painter, const QRect& box, const QColor& ink) const;

    double m_figureScale;
    FigureCard m_card;
    TimeRange m_range;
    QStringList m_neighbours;
};

} // namespace qs
