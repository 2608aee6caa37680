#pragma once

#include "models/presenters/incidentplots.h"

#include <QWidget>

namespace qs {

/// An incident's charts, on one time axis under one crosshair. The pointer or the arrow keys read their values.
class PlotsView : public QWidget
{
public:
    PlotsView();

    /// Stale charts are drawn faint.
    void display(IncidentPlots charts, bool isStale);
    const IncidentPlots& charts() const { return m_charts; }
    void setAreaHeight(int pixels);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void fitHeight();
    /// Where the title and then each layer's entry stand, from the top of the heading.
    std::vector<QRect> legendOf(const Plot& plot) const;
    int headingHeightOf(const Plot& plot) const;
    int leftMargin() const;
    void pointAt(std::optional<double> place);
    void drawHeading(QPainter& painter, const Plot& plot, int top) const;
    void drawLayers(QPainter& painter, const Plot& plot, const QRectF& area) const;
    void drawAxes(QPainter& painter, const Plot& plot, const QRectF& area) const;
    void drawTimes(QPainter& painter, const QRectF& area) const;

    IncidentPlots m_charts;
    bool m_isStale = false;
    int m_areaHeight = 80;
    std::optional<double> m_pointedAt;
};

} // namespace qs
