#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QPainter>

namespace qs {

/// A queue's depth over the last five minutes.
void paintSparkline(QPainter& painter, const QRectF& box, const Selection& selection, const QPen& pen);

} // namespace qs
