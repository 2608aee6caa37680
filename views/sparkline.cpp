#include "views/sparkline.h"

#include <QPainter>
#include <QPainterPath>

namespace qs {

void paintSparkline(QPainter& painter, const QRectF& box, const Selection& selection, const QPen& pen)
{
    const History& history = selection.monitor->history();
    const Instant now = history.latest().at;
    const TimeRange range{std::clamp(history.startedAt(), now - 5min, now - 10s), now};
    const auto points = history.series(Metric::Ready, selection.queue.value_or(QueueId()))
                            .over(range, static_cast<int>(box.width() / 2));
    // A floor keeps the flicker of a few jobs from looking like a crisis.
    float peak = 20;
    for (const Point& point : points)
        peak = point.isGap() ? peak : std::max(peak, point.high);

    QPainterPath path;
    bool joined = false;
    for (const Point& point : points) {
        const QPointF at(box.left() + box.width() * std::max(0.0, (point.at - range.from) / range.length()),
                         box.bottom() - box.height() * point.high / peak);
        if (!point.isGap())
            joined ? path.lineTo(at) : path.moveTo(at);
        joined = !point.isGap();
    }
    painter.strokePath(path, pen);
}

} // namespace qs
