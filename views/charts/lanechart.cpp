#include "views/charts/lanechart.h"

namespace qs {

namespace {

/// Ticks at zero, the middle and the top; a lane has room for no more.
void scaleAxis(QCPAxis* axis, double peak, Unit unit, int height)
{
    double base = 1;
    if (unit == Unit::Duration)
        base = peak > 48 * 3600 ? 86400 : peak > 3600 ? 3600 : peak > 60 ? 60 : 1;
    const double magnitude = std::pow(10, std::floor(std::log10(peak / base))) * base;
    double top = magnitude * 10;
    for (const double step : {8.0, 6.0, 4.0, 3.0, 2.0, 1.0})
        top = magnitude * step >= peak ? magnitude * step : top;

    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const double share : {0.0, 0.5, 1.0}) {
        if (share != 0.5 || height > 44)
            ticker->addTick(top * share, share == 0 ? "0" : formatInUnit(top * share, unit));
    }
    axis->setTicker(ticker);
    axis->setRange(-top * 0.04, top * 1.04);
}

bool appliesTo(Metric metric, const QueueStats& queue)
{
    const auto applies = [](const auto& reading) { return reading.quality() != Quality::NotApplicable; };
    switch (metric) {
    case Metric::Running:
        return applies(queue.running);
    case Metric::Failed:
        return applies(queue.failed);
    case Metric::Failures:
        return applies(queue.failures);
    case Metric::Retries:
        return applies(queue.retries);
    default:
        return metric < Metric::WaitP50 ||
               applies(queue.percentile(metric < Metric::RunP50 ? &JobTimes::wait : &JobTimes::run, 0.5));
    }
}

QColor faded(QColor color, int alpha)
{
    color.setAlpha(alpha);
    return color;
}

} // namespace

LaneChart::LaneChart(QCustomPlot* plot, const LaneSpec& spec, Audience audience)
    : QCPAxisRect(plot), m_spec(spec), m_audience(audience)
{
    setAutoMargins(QCP::msNone);
    setMinimumSize(100, 20);
    setLayer("background");
    for (QCPAxis* each : axes()) {
        each->setLayer("axes");
        each->grid()->setLayer("grid");
        each->setBasePen(Qt::NoPen);
        each->setTickPen(Qt::NoPen);
        each->setSubTicks(false);
        each->grid()->setZeroLinePen(Qt::NoPen);
    }
    auto times = QSharedPointer<QCPAxisTickerDateTime>::create();
    times->setTickCount(audience == Audience::Room ? 3 : 6);
    axis(QCPAxis::atBottom)->setTicker(times);

    // Last to first, so that the line the lane is about is drawn on top.
    for (size_t i = spec.lines.size(); i-- > 0;) {
        const LineSpec& line = spec.lines[i];
        QCPGraph* graph =
            plot->addGraph(axis(QCPAxis::atBottom), axis(line.onRight ? QCPAxis::atRight : QCPAxis::atLeft));
        // Series::over has thinned the points already, and adaptive sampling loses peaks beside gaps.
        graph->setAdaptiveSampling(false);
        graph->setVisible(!line.startsHidden);
        graph->setName(line.label);
        m_lines.insert(m_lines.begin(), {&line, graph});
    }
    for (const Line& line : m_lines) {
        if (line.spec->isOnTop)
            line.graph->setLayer(line.graph->layer());
    }
}

void LaneChart::display(const ChartData& data, TimeRange range, bool greyed)
{
    m_data = data;
    m_range = range;
    m_greyed = greyed;
    styleAxes();
    QCPAxis* time = axis(QCPAxis::atBottom);
    time->setRange(epochSeconds(range.from), epochSeconds(range.to));
    time->ticker().staticCast<QCPAxisTickerDateTime>()->setDateTimeFormat(
        range.length() > 25h || clockNow() - range.to > 24h ? "d MMM HH:mm"
        : range.length() > 20min                            ? "HH:mm"
                                                            : "HH:mm:ss");

    m_target = m_spec.showsWaits() ? data.selection.monitor->waitTargetOf(data.queue()) : std::nullopt;
    double left = std::max(m_spec.floor, m_target ? m_target->within.count() : 0);
    m_isEmpty = true;
    std::optional<double> right;
    Unit rightUnit = Unit::Number;
    for (Line& line : m_lines) {
        const double peak = fillLine(line, range);
        if (!line.graph->visible())
            continue;
        m_isEmpty = m_isEmpty && (line.spec->dashed || peak <= (line.spec->onRight ? 100 : 0));
        if (line.spec->onRight) {
            right = std::max(peak, 100.0);
            rightUnit = line.spec->unit;
            axis(QCPAxis::atRight)->setTickLabelColor(Theme::current().*line.spec->color);
        } else {
            left = std::max(left, peak);
        }
    }
    scaleAxis(axis(QCPAxis::atLeft), left, m_spec.lines.front().unit, height());
    scaleAxis(axis(QCPAxis::atRight), right.value_or(1), rightUnit, height());
    axis(QCPAxis::atRight)->setVisible(right.has_value());
}

bool LaneChart::isAlerted() const
{
    if (m_spec.rules.isEmpty())
        return false;
    for (const Alert& alert : m_data.selection.monitor->alerts()) {
        if (!alert.isOpen())
            break;
        if (m_spec.rules.contains(alert.rule) && alert.finding.subject.reaches(m_data.queue()))
            return true;
    }
    return false;
}

void LaneChart::setFolded(bool isFolded)
{
    m_isFolded = isFolded;
    setMinimumSize(100, m_isFolded ? 0 : 20);
    setMaximumSize(QWIDGETSIZE_MAX, m_isFolded ? 0 : QWIDGETSIZE_MAX);
    for (const auto side : {QCPAxis::atLeft, QCPAxis::atRight})
        axis(side)->setTickLabels(!m_isFolded);
}

void LaneChart::setShowsTimes(bool shows)
{
    axis(QCPAxis::atBottom)->setTickLabels(shows);
    styleAxes();
}

bool LaneChart::isStale() const
{
    const SourceView& monitor = *m_data.selection.monitor;
    return !monitor.history().isEmpty() && !monitor.isLive() && m_range.to > monitor.now() - monitor.silentFor();
}

QColor LaneChart::colorOf(const Line& line) const
{
    const Theme& theme = Theme::current();
    const QColor& own = theme.*line.spec->color;
    return m_greyed ? theme.muted : isStale() ? theme.tinted(own, 0.4F) : own;
}

double LaneChart::fillLine(Line& line, TimeRange range)
{
    const int buckets = std::max(width(), 400) / 3;
    const Seconds step = range.length() / buckets;
    const std::vector<Point> points = heldUntilKnown(m_data.over(line.spec->metric, range, buckets), step);
    QVector<QCPGraphData> data;
    double peak = 0;
    for (const Point& point : points) {
        // A reading holds until the next. A slope would rise before whatever raised it.
        if (!data.empty() && !point.isGap() && !std::isnan(data.back().value) && data.back().value != point.low &&
            (point.low == point.high || epochSeconds(point.at) - data.back().key > 2 * step.count()))
            data.push_back({epochSeconds(point.at), data.back().value});
        if (point.low < point.high)
            data.push_back({epochSeconds(point.at), point.low});
        data.push_back({epochSeconds(point.at), point.high});
        peak = point.isGap() ? peak : std::max<double>(peak, point.high);
    }
    line.graph->data()->set(data, true);
    line.lonePoints.clear();
    for (size_t i = 0; i < points.size(); ++i) {
        if (!points[i].isGap() && (i == 0 || points[i - 1].isGap()) &&
            (i + 1 == points.size() || points[i + 1].isGap()))
            line.lonePoints.push_back(points[i]);
    }
    const Point last = m_data.at(line.spec->metric, range.to);
    line.standing = last.isGap() || points.empty() || points.back().at > last.at ? std::nullopt : std::optional(last);

    // Wide pens and fills cost a hundred times more on a dense line, and smoothing a third more.
    const bool sparse = data.size() < 500;
    line.graph->setAntialiased(sparse);
    const QColor color = colorOf(line);
    const double thickness = m_audience == Audience::Room ? QFontMetrics(parentPlot()->font()).height() / 8.0 : 1.7;
    line.graph->setPen(
        QPen(color, sparse && !line.spec->dashed ? thickness : 1, line.spec->dashed ? Qt::DashLine : Qt::SolidLine));
    line.graph->setBrush(sparse && &line == &m_lines.front() ? QBrush(faded(color, 28)) : QBrush());
    return peak;
}

void LaneChart::drawLooseEnds(QCPPainter* painter, const Line& line) const
{
    const auto placeOf = [&](const Point& point) {
        return line.graph->coordsToPixels(epochSeconds(point.at), point.high);
    };
    painter->save();
    painter->setAntialiasing(true);
    painter->setPen(Qt::NoPen);
    painter->setBrush(colorOf(line));
    for (const Point& point : line.lonePoints)
        painter->drawEllipse(placeOf(point), 2.5, 2.5);
    // Dotted, since the figure in the legend was not read again in that time.
    if (line.standing) {
        const QPointF start = placeOf(*line.standing);
        const double from = std::max<double>(start.x(), left());
        const double to = std::min<double>(pixelOf(m_data.selection.monitor->latest().at), right());
        painter->setPen(QPen(colorOf(line), 1.7, Qt::DotLine));
        if (to > from + 2)
            painter->drawLine(QLineF(from, start.y(), to, start.y()));
    }
    painter->restore();
}

void LaneChart::styleAxes()
{
    const Theme& theme = Theme::current();
    QFont small = parentPlot()->font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    for (QCPAxis* each : axes()) {
        each->setTickLabelFont(small);
        each->setTickLabelColor(theme.muted);
        each->grid()->setPen(QPen(faded(theme.border, 150), 0));
    }
    const QFontMetrics metrics(parentPlot()->font());
    const int side = metrics.horizontalAdvance("8,888/s") + 10;
    setMargins({side, metrics.height() + (m_audience == Audience::Room ? 12 : 9),
                m_audience == Audience::Room ? side / 2 : side,
                axis(QCPAxis::atBottom)->tickLabels() ? metrics.height() + 8 : 2});
}

void LaneChart::draw(QCPPainter* painter)
{
    m_labels.clear();
    if (!m_data.selection.monitor || m_isFolded)
        return;
    const Theme& theme = Theme::current();
    const QueueId queue = m_data.queue();
    painter->setClipRect(rect());
    // Overlapping alerts share one shade; stacked, they would drown the lines.
    for (const Severity severity : {Severity::Warning, Severity::Critical}) {
        for (const Alert* each : m_data.selection.monitor->allAlerts()) {
            const Alert& alert = *each;
            if (m_greyed || alert.peak != severity || !alert.finding.subject.reaches(queue))
                continue;
            const double from = std::max<double>(pixelOf(alert.since), left());
            const double to = std::min<double>(alert.closedAt ? pixelOf(*alert.closedAt) : right(), right());
            if (to >= from)
                painter->fillRect(QRectF(from, top(), to - from + 1, height()),
                                  theme.tinted(theme.colorOf(healthOf(severity)), 0.09F));
        }
    }
    for (size_t i = m_lines.size(); i-- > 0;) {
        if (m_lines[i].graph->visible())
            drawLooseEnds(painter, m_lines[i]);
    }
    if (m_spec.limit)
        drawLimit(painter, *m_spec.limit, theme.muted);
    if (m_target)
        drawLimit(painter, m_target->within.count(), theme.critical);
    drawSilence(painter);
    drawMarkers(painter);
}

void LaneChart::drawLimit(QCPPainter* painter, double value, const QColor& color) const
{
    const double y = axis(QCPAxis::atLeft)->coordToPixel(value);
    painter->setPen(QPen(color, 1, Qt::DashLine));
    painter->drawLine(QLineF(left(), y, right(), y));
}

QString LaneChart::note() const
{
    if (m_target) {
        return "target " + m_target->toString() +
               (m_data.shareMet ? say("; %1 in this range", formatShare(*m_data.shareMet)) : QString());
    }
    return m_range.to < m_data.selection.monitor->latest().at - 1min ? QString() : laneNote(m_spec, m_data.selection);
}

void LaneChart::drawOverlay(QCPPainter* painter, std::optional<Instant> pointedAt, bool isClickable)
{
    if (!m_data.selection.monitor)
        return;
    const Theme& theme = Theme::current();
    painter->setFont(axis(QCPAxis::atLeft)->tickLabelFont());
    for (const Label& label : m_labels) {
        painter->fillRect(label.box, theme.surface);
        painter->setPen(label.color);
        painter->drawText(label.box, Qt::AlignCenter, label.text);
    }
    QFont font = parentPlot()->font();
    const int line = QFontMetrics(font).height();
    const int y = top() - line - 4;
    int x = left();
    const auto write = [&](const QString& text, const QColor& color, QFont::Weight weight, int gap) {
        font.setWeight(weight);
        painter->setFont(font);
        painter->setPen(color);
        painter->drawText(QRect(x, y, outerRect().right() - x, line), Qt::AlignVCenter | Qt::TextSingleLine, text);
        x += painter->fontMetrics().horizontalAdvance(text) + gap;
    };
    write(m_spec.title, m_isFolded ? theme.muted : theme.text, QFont::DemiBold, 16);
    m_title = QRect(left(), y, x - left() - 12, line);
    font.setPointSizeF(font.pointSizeF() * 0.92);
    for (Line& each : m_lines) {
        const int start = x;
        const bool shown = each.graph->visible();
        painter->fillRect(QRect(x, y + line / 2 - 1, 10, 3), shown ? colorOf(each) : theme.border);
        x += 14;
        write(each.spec->label, theme.muted, QFont::Normal, 5);
        write(figureOf(each, pointedAt), theme.text, QFont::Medium, 14);
        each.legendEntry = QRect(start, y, x - start, line);
    }
    if (m_audience == Audience::Room)
        return;
    font.setWeight(QFont::Normal);
    painter->setFont(font);
    painter->setPen(theme.muted);
    const QString said = pointedAt && m_spec.isFirst() ? "at " + formatClock(*pointedAt) : note();
    painter->drawText(QRect(x, y, right() - x, line), Qt::AlignRight | Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(said, Qt::ElideRight, right() - x));
    if (!isClickable)
        return;
    m_helpMark = QRect(right() + 10, y + 1, line - 2, line - 2);
    m_title.setLeft(left() - line - 4);
    const QPointF hinge(left() - 11, y + line / 2.0);
    const QPolygonF chevron(m_isFolded ? QList<QPointF>{{-2, -4}, {2, 0}, {-2, 4}}
                                       : QList<QPointF>{{-4, -2}, {0, 2}, {4, -2}});
    painter->setAntialiasing(true);
    painter->drawPolyline(chevron.translated(hinge));
    painter->drawEllipse(m_helpMark);
    painter->setAntialiasing(false);
    painter->drawText(m_helpMark.translated(1, 1), Qt::AlignCenter, "i");
    if (pointedAt && !m_isFolded)
        painter->drawLine(QLineF(pixelOf(*pointedAt), top(), pixelOf(*pointedAt), bottom()));
}

bool LaneChart::toggleLineAt(QPoint position)
{
    for (const Line& line : m_lines) {
        if (line.legendEntry.contains(position)) {
            line.graph->setVisible(!line.graph->visible());
            return true;
        }
    }
    return false;
}

QString LaneChart::figureOf(const Line& line, std::optional<Instant> pointedAt) const
{
    const QueueStats* queue = m_data.selection.stats();
    const Metric metric = line.spec->metric;
    const Instant at = pointedAt.value_or(m_range.to);
    const SourceView& monitor = *m_data.selection.monitor;
    const bool stale = !monitor.history().isEmpty() && !monitor.isLive() && at > monitor.latest().at;
    const Point point = stale ? Point() : m_data.at(metric, at);
    if (point.isGap())
        return withQuality(queue && !appliesTo(metric, *queue) ? Quality::NotApplicable : Quality::Unavailable, {});
    const Seconds age = monitor.latest().at - point.at;
    const Seconds shelfLife =
        metric >= Metric::WaitP50 ? QueueTimes::shelfLife : Freshness{at, monitor.interval()}.shelfLife();
    const bool isOld = !pointedAt && at >= monitor.latest().at && age > shelfLife;
    const bool isCount = metric <= Metric::Failed;
    return withQuality(point.quality,
                       isCount ? formatCount(qRound64(point.high)) : formatInUnit(point.high, line.spec->unit)) +
           (isOld ? say(" (%1 ago)", formatDuration(age)) : QString());
}

} // namespace qs
