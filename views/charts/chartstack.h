#pragma once

#include "models/presenters/chartdata.h"
#include "views/charts/lanes.h"
#include "views/charts/timeview.h"

#include <QPixmap>
#include <QWidget>

class QCustomPlot;

namespace qs {

class LaneChart;

/// The charts, stacked on one time axis under one crosshair. Drag or use the arrows to pan; scroll, + or - to zoom.
/// A click on a title, or its number, folds or opens a lane.
class ChartStack : public QWidget
{
    Q_OBJECT
public:
    explicit ChartStack(Audience audience = Audience::Desk);

    /// These charts, drawn without a window.
    static QPixmap picture(const ChartData& charts, TimeRange range, QSize size);

    void display(const Selection& selection);
    const TimeView& view() const { return m_view; }
    TimeRange range() const { return m_range; }
    std::optional<Instant> pointedAt() const;
    /// The points drawn for the line with this label, gaps included.
    std::vector<QPointF> plotted(const QString& label) const;
    /// The titles of the lanes that are folded.
    QStringList folded() const;
    /// Of the least tall of the open lanes, without its heading.
    int leastLaneHeight() const;

    void setSpan(std::optional<Seconds> span);
    void backToLive();
    void moveTo(TimeRange range);

signals:
    void viewChanged();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Lanes that mean nothing on the source's store are left out.
    void buildLanes(bool withServerHealth);
    void redraw();
    /// Opens as many lanes as are tall enough to read, and returns whether that changed anything.
    bool foldLanes();
    void toggleFold(const LaneChart& lane);
    /// Asks the history file for the range on show, unless what it last gave will do.
    void recallIfNeeded();
    /// The same for the share of jobs that met the wait target.
    void recallShareIfNeeded();
    void zoom(double factor, Instant around);

    QCustomPlot* m_plot;
    std::vector<LaneChart*> m_lanes;
    /// The user's choices, by title; the lane that was opened last comes first.
    QStringList m_opened;
    QStringList m_closed;
    Audience m_audience;
    ChartData m_data;
    bool m_isRecalling = false;
    std::optional<TimeRange> m_shareRange;
    bool m_isRecallingShare = false;
    bool m_isPicture = false;
    TimeView m_view;
    TimeRange m_range;
    std::optional<double> m_pointerX;
    double m_dragX = 0;
    bool m_isDragging = false;
};

} // namespace qs
