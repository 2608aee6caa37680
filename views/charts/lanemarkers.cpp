#include "views/charts/lanechart.h"

// The part of LaneChart that draws what happened when: actions, deploys, vacuums, and the end of made-up history.
namespace qs {

void LaneChart::drawMarkers(QCPPainter* painter)
{
    const Theme& theme = Theme::current();
    const SourceView& monitor = *m_data.selection.monitor;
    const auto labelled = [&](const QString& label) { return m_spec.isFirst() ? label : QString(); };
    for (const Marker& marker : m_data.marksWithin(m_range))
        drawMarker(painter, marker.at, labelled(marker.label), theme.violet);
    for (const Marker& action : m_data.actionsWithin(m_range))
        drawMarker(painter, action.at, labelled(action.label), theme.text);
    if (const auto until = monitor.source().madeUpUntil; until && *until > m_range.from) {
        const QRectF band(QPointF(left(), top()), QPointF(std::min<double>(pixelOf(*until), right()), bottom()));
        painter->fillRect(band, QBrush(theme.border, Qt::BDiagPattern));
        drawMarker(painter, m_range.from, labelled("made-up history"), theme.muted);
    }
    if (m_spec.lines.front().metric != Metric::DeadTuples)
        return;
    // Over days a queue is vacuumed at every pixel, and the markers would hide the line.
    std::vector<Marker> markers = m_data.markers();
    std::erase_if(markers, [&](const Marker& marker) { return marker.at < m_range.from || marker.at > m_range.to; });
    if (std::ssize(markers) > width() / 12)
        return;
    for (const Marker& marker : markers)
        drawMarker(painter, marker.at, marker.label, m_greyed ? theme.muted : theme.healthy);
}

void LaneChart::drawSilence(QCPPainter* painter)
{
    if (!isStale())
        return;
    const SourceView& monitor = *m_data.selection.monitor;
    const Instant heardAt = monitor.now() - monitor.silentFor();
    const Theme& theme = Theme::current();
    const QRectF band(QPointF(std::max<double>(pixelOf(heardAt), left()), top()), QPointF(right(), bottom()));
    painter->fillRect(band, theme.surface);
    painter->fillRect(band, QBrush(theme.border, Qt::FDiagPattern));
    drawMarker(painter, std::max(heardAt, m_range.from),
               m_spec.isFirst() ? "no data since " + formatClock(heardAt) : "", theme.warning);
}

void LaneChart::drawMarker(QCPPainter* painter, Instant at, const QString& label, const QColor& color)
{
    if (at < m_range.from || at > m_range.to)
        return;
    const double x = pixelOf(at);
    painter->setPen(QPen(color, 1, Qt::DotLine));
    painter->drawLine(QLineF(x, top(), x, bottom()));
    if (m_audience == Audience::Room || label.isEmpty())
        return;
    const QFontMetrics metrics(axis(QCPAxis::atLeft)->tickLabelFont());
    const QString text = metrics.elidedText(oneLine(label), Qt::ElideRight, width() / 3);
    const double wide = metrics.horizontalAdvance(text) + 6;
    QRectF box(x + wide + 2 < right() ? x + 2 : x - wide - 2, top(), wide, metrics.height());
    const int rows = m_spec.isFirst() ? std::min(3, height() / metrics.height()) : 1;
    for (int row = 0; row < rows; ++row, box.translate(0, metrics.height())) {
        if (std::ranges::none_of(m_labels,
                                 [&](const Label& other) { return other.box.adjusted(-12, 0, 12, 0).intersects(box); }))
            return m_labels.push_back({box, text, color});
    }
}

} // namespace qs
