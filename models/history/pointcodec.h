#pragma once

#include "models/history/series.h"

#include <map>

namespace qs {

using SeriesId = quint32;
using PointsBySeries = std::map<SeriesId, std::vector<Point>>;

/// One series, compressed. Times are kept to the millisecond.
QByteArray packPoints(const std::vector<Point>& points);
/// Throws an Error if the bytes are damaged.
std::vector<Point> unpackPoints(const QByteArray& bytes);

/// What one poll added to many series.
QByteArray packPoll(const std::vector<std::pair<SeriesId, Point>>& points);
/// Appends to what is there. Throws an Error if the bytes are damaged.
void unpackPoll(const QByteArray& bytes, PointsBySeries& into);

} // namespace qs
