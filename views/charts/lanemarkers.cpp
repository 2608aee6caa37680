#include "views/charts/lanechart.h"

// The part of LaneChart that draws what happened when: actions, deploys, vacuums, and the end of made-up history.
namespace qs {

void LaneChart::drawMarkers(QCPPainter* painter)
{
    const Theme& theme = Theme::current();
    const SourceView& monitor = *m_data.selection.monitor;
    const auto labelled = [&](const QString& label) { return m_spec.isFirst() ? label : QString(); };
    for (const Marker& marker : monitor.marks())
        drawMarker(painter, marker.at, labelled(marker.label), theme.violet);
    if (const auto& journal = monitor.journal(); journal.isKnown()) {
        for (const JournalEntry& entry : journal.value()) {
            if (entry.tables.isEmpty() || entry.tables.contains(m_data.queue().table))
                drawMarker(painter, entry.at,
                           labelled((entry.undo ? "undo " : "") + ActionId::parse(entry.action).kind), theme.text);
        }
    }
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
