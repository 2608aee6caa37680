#include "views/incident/plotsview.h"

#include "views/incident/cards.h"

#include <QMouseEvent>
#include <QPainter>

namespace qs {

static QColor colorOfHue(Hue hue)
{
    const Theme& theme = Theme::current();
    const QColor colors[]{theme.accent,   theme.violet,  theme.teal, theme.warning,
                          theme.critical, theme.healthy, theme.muted};
    return colors[static_cast<int>(hue)];
}

static QColor withOpacity(QColor color, float opacity)
{
    color.setAlphaF(opacity);
    return color;
}

PlotsView::PlotsView()
{
    setObjectName("incidentCharts");
    setAccessibleName("Charts of the incident");
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setFont(scaledFont(font(), 0.9));
}

void PlotsView::display(IncidentPlots charts, bool isStale)
{
    m_charts = std::move(charts);
    m_isStale = isStale;
    QStringList described;
    for (const Plot& plot : m_charts.plots)
        described << plot.describe();
    setAccessibleDescription(described.join(". "));
    fitHeight();
    update();
}

void PlotsView::setAreaHeight(int pixels)
{
    m_areaHeight = pixels;
    fitHeight();
}

void PlotsView::fitHeight()
{
    int total = 0;
    for (const Plot& plot : m_charts.plots)
        total += headingHeightOf(plot) + m_areaHeight + fontMetrics().height() + 8;
    setFixedHeight(total);
}

std::vector<QRect> PlotsView::legendOf(const Plot& plot) const
{
    const QFontMetrics metrics(scaledFont(font(), 1, QFont::DemiBold));
    const int line = fontMetrics().height() + 1;
    std::vector<QRect> places{{0, 0, std::min(metrics.horizontalAdvance(plot.title) + 6, width()), line}};
    for (const PlotLayer& layer : plot.layers) {
        // The pointer's figures take the same room, so that nothing moves under it.
        const int wide = fontMetrics().horizontalAdvance(layer.label) + 26 +
                         std::max(metrics.horizontalAdvance(layer.figure), metrics.horizontalAdvance("8,888"));
        const QRect last = places.back();
        const bool fits = last.right() + wide < width();
        places.emplace_back(fits ? last.right() + 3 : 0, last.top() + (fits ? 0 : line), std::min(wide, width()), line);
    }
    return places;
}

int PlotsView::headingHeightOf(const Plot& plot) const
{
    return legendOf(plot).back().bottom() + 8;
}

void PlotsView::resizeEvent(QResizeEvent*)
{
    fitHeight();
}

int PlotsView::leftMargin() const
{
    return fontMetrics().horizontalAdvance("1.5 min") + 4;
}

void PlotsView::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    int top = 0;
    for (const Plot& plot : m_charts.plots) {
        const QRectF area(leftMargin(), top + headingHeightOf(plot), width() - leftMargin() - 2, m_areaHeight);
        const int bottom = qRound(area.bottom()) + fontMetrics().height() + 8;
        if (event->rect().intersects({0, top, width(), bottom - top})) {
            drawHeading(painter, plot, top);
            drawAxes(painter, plot, area);
            drawLayers(painter, plot, area);
            drawTimes(painter, area);
        }
        top = bottom;
    }
}

void PlotsView::drawHeading(QPainter& painter, const Plot& plot, int top) const
{
    const Theme& theme = Theme::current();
    // Each returns what is left of the box.
    const auto write = [&](const QRect& box, const QString& text, const QColor& color, QFont::Weight weight,
                           int spare) {
        painter.setFont(scaledFont(font(), 1, weight));
        painter.setPen(color);
        const QString fitted = painter.fontMetrics().elidedText(oneLine(text), Qt::ElideRight, box.width() - spare);
        painter.drawText(box.translated(0, top), Qt::AlignVCenter | Qt::TextSingleLine, fitted);
        return box.adjusted(painter.fontMetrics().horizontalAdvance(fitted) + 4, 0, 0, 0);
    };
    const std::vector<QRect> places = legendOf(plot);
    write(places.front(), plot.title, theme.text, QFont::DemiBold, 0);
    for (size_t i = 0; i < plot.layers.size(); ++i) {
        const PlotLayer& layer = plot.layers[i];
        const QRect& box = places[i + 1];
        const auto value = m_pointedAt ? layer.valueAt(*m_pointedAt) : std::nullopt;
        const QString figure = !m_pointedAt ? layer.figure : value ? formatMeasured(*value, plot.unit) : "gap";
        const int thickness = plot.isStacked ? 9 : 3;
        painter.fillRect(box.left(), top + box.center().y() - thickness / 2, 9, thickness, colorOfHue(layer.hue));
        const int spare = fontMetrics().horizontalAdvance(figure) + 8;
        write(write(box.adjusted(13, 0, 0, 0), layer.label, theme.muted, QFont::Normal, spare), figure, theme.text,
              QFont::Medium, 0);
    }
    painter.setFont(font());
}

void PlotsView::drawAxes(QPainter& painter, const Plot& plot, const QRectF& area) const
{
    const Theme& theme = Theme::current();
    const auto span = [&](double from, double to) {
        return QRectF(area.left() + area.width() * from, area.top(), area.width() * (to - from), area.height());
    };
    painter.fillRect(span(m_charts.seen.first, m_charts.seen.second), withOpacity(theme.warning, 0.08F));
    painter.fillRect(span(0, m_charts.madeUpUntil), QBrush(theme.border, Qt::BDiagPattern));
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = area.bottom() - area.height() * share;
        painter.setPen(theme.border);
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
        painter.setPen(theme.muted);
        painter.drawText(QRectF(0, y - 10, area.left() - 5, 20), Qt::AlignRight | Qt::AlignVCenter,
                         share == 0 ? "0" : formatMeasured(plot.top * share, plot.unit));
    }
}

void PlotsView::drawLayers(QPainter& painter, const Plot& plot, const QRectF& area) const
{
    painter.save();
    painter.setOpacity(m_isStale ? 0.4 : 1);
    for (auto layer = plot.layers.rbegin(); layer != plot.layers.rend(); ++layer) {
        const QColor color = colorOfHue(layer->hue);
        for (const auto& shape : layer->shapes) {
            QPolygon outline;
            for (const QPointF& point : shape)
                outline << QPointF(area.left() + area.width() * point.x(), area.bottom() - area.height() * point.y())
                               .toPoint();
            painter.setPen(Qt::NoPen);
            painter.setBrush(withOpacity(color, plot.isStacked ? 0.8F : 0.13F));
            const int ground = qRound(area.bottom());
            if (plot.isStacked) {
                painter.drawPolygon(outline);
                continue;
            }
            if (&*layer == &plot.layers.front())
                painter.drawPolygon(QPolygon(outline)
                                    << QPoint(outline.back().x(), ground) << QPoint(outline.front().x(), ground));
            painter.setPen(QPen(color, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter.drawPolyline(outline);
        }
    }
    painter.restore();
}

void PlotsView::drawTimes(QPainter& painter, const QRectF& area) const
{
    const Theme& theme = Theme::current();
    const int line = fontMetrics().height();
    const auto xOf = [&](double place) { return area.left() + area.width() * place; };
    const auto writeBelow = [&](double place, const QString& text, const QColor& color) {
        QRectF box(0, area.bottom() + 2, fontMetrics().horizontalAdvance(text) + 12, line);
        box.moveLeft(std::min(xOf(place) - box.width() / 2, width() - box.width()));
        painter.fillRect(box, theme.surface);
        painter.setPen(color);
        painter.drawText(box, Qt::AlignCenter, text);
    };
    for (const auto& [place, text] : m_charts.times)
        writeBelow(place, text, theme.muted);
    for (const auto& [place, letter] : m_charts.marks) {
        painter.setPen(QPen(theme.violet, 1, Qt::DashLine));
        painter.drawLine(QLineF(xOf(place), area.top(), xOf(place), area.bottom()));
        if (letter.isEmpty())
            continue;
        const QRectF badge(std::min(xOf(place), area.right() - line), area.top(), line, line);
        painter.fillRect(badge, theme.violet);
        painter.setPen(theme.surface);
        painter.drawText(badge, Qt::AlignCenter, letter);
    }
    if (m_pointedAt) {
        writeBelow(*m_pointedAt, formatClock(m_charts.range.from + m_charts.range.length() * *m_pointedAt), theme.text);
        painter.drawLine(QLineF(xOf(*m_pointedAt), area.top(), xOf(*m_pointedAt), area.bottom()));
    } else if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRect(area);
    }
}

void PlotsView::pointAt(std::optional<double> place)
{
    m_pointedAt = place;
    update();
}

void PlotsView::mouseMoveEvent(QMouseEvent* event)
{
    const double place = (event->position().x() - leftMargin()) / (width() - leftMargin() - 2);
    pointAt(place >= 0 && place < 1 ? std::optional(place) : std::nullopt);
}

void PlotsView::leaveEvent(QEvent*)
{
    pointAt(std::nullopt);
}

void PlotsView::focusOutEvent(QFocusEvent*)
{
    pointAt(std::nullopt);
}

void PlotsView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)
        return QWidget::keyPressEvent(event);
    pointAt(std::clamp(m_pointedAt.value_or(1) + (event->key() == Qt::Key_Left ? -0.02 : 0.02), 0.0, 0.999));
}

} // namespace qs
