#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QPainter>

namespace qs {

/// A figure over time, for a chart without axes.
struct Sparkline {
    std::vector<Point> points;
    /// The whole width, of which a young watch fills only the end.
    TimeRange range;
    /// The scale's least top, which keeps the flicker of a small figure from looking like a crisis.
    float leastPeak = 20;

    void paint(QPainter& painter, const QRectF& box, const QPen& pen, bool isFilled = false) const;
};

/// A queue's depth over the last five minutes.
void paintSparkline(QPainter& painter, const QRectF& box, const Selection& selection, const QPen& pen);

} // namespace qs
