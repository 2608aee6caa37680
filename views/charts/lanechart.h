#pragma once

#include "models/presenters/chartdata.h"
#include "views/charts/lanes.h"

#include <qcustomplot.h>

namespace qs {

/// One lane of the stack: its axes, lines, alert spans and markers, and the heading that doubles as its legend.
class LaneChart : public QCPAxisRect
{
public:
    LaneChart(QCustomPlot* plot, const LaneSpec& spec, Audience audience);

    const LaneSpec& spec() const { return m_spec; }
    /// Only the lowest open lane does.
    void setShowsTimes(bool shows);

    /// When greyed, every line is drawn muted.
    void display(const ChartData& data, TimeRange range, bool greyed);
    /// Draws the heading and crosshair, with the figures at a time or else the latest.
    void drawOverlay(QCPPainter* painter, std::optional<Instant> pointedAt, bool isClickable);
    /// Shows or hides the line whose legend entry is there.
    bool toggleLineAt(QPoint position);
    bool hasTitleAt(QPoint position) const { return m_title.contains(position); }
    bool hasHelpAt(QPoint position) const { return m_helpMark.contains(position); }
    /// It folds to its heading, since it has nothing to show.
    bool isIdle() const { return m_spec.folds && m_isEmpty; }
    /// Whether an open alert is about what it shows.
    bool isAlerted() const;
    void setFolded(bool isFolded);
    bool isFolded() const { return m_isFolded; }

protected:
    void draw(QCPPainter* painter) override;

private:
    struct Line {
        const LineSpec* spec;
        QCPGraph* graph;
        QRect legendEntry;
        /// Readings with a gap on each side, which no line passes through.
        std::vector<Point> lonePoints;
        /// The last reading, if no gap has ended it.
        std::optional<Point> standing;
    };

    /// Returns the highest value shown.
    double fillLine(Line& line, TimeRange range);
    void styleAxes();
    void drawLooseEnds(QCPPainter* painter, const Line& line) const;
    void drawLimit(QCPPainter* painter, double value, const QColor& color) const;
    void drawMarkers(QCPPainter* painter);
    void drawSilence(QCPPainter* painter);
    /// Labels it too, unless that would run into another label.
    void drawMarker(QCPPainter* painter, Instant at, const QString& label, const QColor& color);
    QString note() const;
    /// The source has stopped answering, and the view reaches past its last figures.
    bool isStale() const;
    QColor colorOf(const Line& line) const;
    QString figureOf(const Line& line, std::optional<Instant> pointedAt) const;
    double pixelOf(Instant at) const { return axis(QCPAxis::atBottom)->coordToPixel(epochSeconds(at)); }

    /// Written over the lines.
    struct Label {
        QRectF box;
        QString text;
        QColor color;
    };

    const LaneSpec& m_spec;
    std::vector<Label> m_labels;
    QRect m_title;
    QRect m_helpMark;
    std::optional<WaitTarget> m_target;
    bool m_isEmpty = true;
    bool m_isFolded = false;
    std::vector<Line> m_lines;
    Audience m_audience;
    ChartData m_data;
    TimeRange m_range;
    bool m_greyed = false;
};

} // namespace qs
