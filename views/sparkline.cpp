#include "views/sparkline.h"

#include <QPainter>

namespace qs {

void Sparkline::paint(QPainter& painter, const QRectF& box, const QPen& pen, bool isFilled) const
{
    float peak = leastPeak;
    std::vector<QPolygonF> runs(1);
    for (const Point& point : points)
        peak = point.isGap() ? peak : std::max(peak, point.high * (isFilled ? 1.15F : 1));
    for (const Point& point : points) {
        if (point.isGap()) {
            runs.emplace_back();
            continue;
        }
        const double along = std::clamp((point.at - range.from) / range.length(), 0.0, 1.0);
        runs.back() << QPointF(box.left() + box.width() * along, box.bottom() - box.height() * point.high / peak);
    }
    std::erase_if(runs, [](const QPolygonF& run) { return run.isEmpty(); });

    QColor faint = pen.color();
    faint.setAlphaF(0.16F);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), faint);
    for (const QPolygonF& run : runs) {
        if (isFilled) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(faint);
            painter.drawPolygon(QPolygonF(run)
                                << QPointF(run.back().x(), box.bottom()) << QPointF(run.front().x(), box.bottom()));
        }
        painter.setPen(pen);
        painter.drawPolyline(run);
    }
    if (!runs.empty()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(pen.color());
        painter.drawEllipse(runs.back().back(), pen.widthF() + 1, pen.widthF() + 1);
    }
    painter.restore();
}

void paintSparkline(QPainter& painter, const QRectF& box, const Selection& selection, const QPen& pen)
{
    const History& history = selection.monitor->history();
    const TimeRange range{history.latest().at - 5min, history.latest().at};
    const Series& depth = history.series(Metric::Ready, selection.queue.value_or(QueueId()));
    Sparkline{depth.over(range, static_cast<int>(box.width() / 3)), range}.paint(painter, box, pen);
}

} // namespace qs
