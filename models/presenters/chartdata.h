#pragma once

#include "models/presenters/queuelistmodel.h"

#include <memory>

namespace qs {

/// One queue's series and markers: the history file's for the past, and memory's from where that is as fine.
struct ChartData {
    Selection selection;
    /// Of this queue; null if nothing has been recalled.
    std::shared_ptr<const StoredHistory> past;
    /// The share of the jobs in the range on show that met the queue's wait target.
    std::optional<double> shareMet;

    QueueId queue() const { return selection.queue.value_or(QueueId()); }
    /// As Series::over.
    std::vector<Point> over(Metric metric, TimeRange range, int buckets) const;
    Point at(Metric metric, Instant time) const;
    /// Its table's vacuums.
    std::vector<Marker> markers() const;
    /// The source's markers, and the notes and actions that were about this queue, its table or the server.
    std::vector<Marker> marksWithin(TimeRange range) const;
    std::vector<Marker> actionsWithin(TimeRange range) const;
    /// Every point in the range, one to a line.
    QString toCsv(TimeRange range) const;

private:
    const Series* pastSeries(Metric metric) const;
    /// Where memory takes over from the file.
    Instant seam() const;
    Instant seamOf(Metric metric) const;
};

/// A point that covers a stretch of time bears its start. This moves it to the end, so that it shows nothing early.
std::vector<Point> heldUntilKnown(std::vector<Point> points, Seconds step);

} // namespace qs
