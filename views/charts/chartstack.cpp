#include "views/charts/chartstack.h"

#include "views/charts/lanechart.h"
#include "views/dialogs/manualwindow.h"

#include <QPixmap>
#include <QScopedValueRollback>

namespace qs {

namespace {

/// Lives on the buffered top layer, so that moving the crosshair redraws no line.
class Overlay : public QCPLayerable
{
public:
    Overlay(QCustomPlot* plot, std::function<void(QCPPainter*)> paint)
        : QCPLayerable(plot, "overlay"), m_paint(std::move(paint))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { m_paint(painter); }

private:
    std::function<void(QCPPainter*)> m_paint;
};

} // namespace

ChartStack::ChartStack(Audience audience) : m_plot(new QCustomPlot(this)), m_audience(audience)
{
    setObjectName("charts");
    setAccessibleName("Charts");
    setAccessibleDescription(
        "Arrow keys pan, plus and minus zoom, End goes back to live, a digit folds or opens that chart");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumHeight(290);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->plotLayout()->setRowSpacing(0);
    buildLanes(true);
    new Overlay(m_plot, [this](QCPPainter* painter) {
        for (LaneChart* lane : m_lanes)
            lane->drawOverlay(painter, pointedAt(), !m_isPicture);
        painter->setPen(hasFocus() ? Theme::current().accent : Theme::current().border);
        painter->drawRect(rect().adjusted(0, 0, -1, -2));
    });
}

void ChartStack::buildLanes(bool withServerHealth)
{
    m_lanes.clear();
    m_plot->clearGraphs();
    m_plot->plotLayout()->clear();
    for (const LaneSpec& spec : chartLanes(m_audience)) {
        if (spec.needsServerHealth() && !withServerHealth)
            continue;
        m_lanes.push_back(new LaneChart(m_plot, spec, m_audience));
        m_plot->plotLayout()->addElement(static_cast<int>(m_lanes.size()) - 1, 0, m_lanes.back());
    }
}

void ChartStack::display(const Selection& selection)
{
    const bool withServerHealth = selection.monitor->capabilities().showsServerHealth;
    if (withServerHealth != m_lanes.back()->spec().needsServerHealth())
        buildLanes(withServerHealth);
    if (selection != m_data.selection) {
        m_data = {selection};
        m_shareRange.reset();
    }
    redraw();
}

QPixmap ChartStack::picture(const ChartData& charts, TimeRange range, QSize size)
{
    ChartStack stack;
    stack.m_isPicture = true;
    stack.m_data = charts;
    stack.m_view.show(range, Instant::max());
    stack.resize(size);
    stack.m_plot->setGeometry(stack.rect());
    stack.m_plot->setViewport(stack.rect());
    // The first pass lays the lanes out, which the second needs to scale them.
    stack.display(charts.selection);
    stack.redraw();
    return stack.m_plot->toPixmap(size.width(), size.height(), 1.5);
}

void ChartStack::recallIfNeeded()
{
    const SourceView& monitor = *m_data.selection.monitor;
    const Instant now = monitor.now();
    const Instant inMemoryFrom = std::max(monitor.history().startedAt(), now - Series::detailSpan - 10s);
    if (!monitor.capabilities().keepsHistory || m_isRecalling || m_isPicture || m_range.from >= inMemoryFrom)
        return;
    const Seconds length = m_range.length();
    if (const auto& past = m_data.past;
        past && past->range.from <= m_range.from &&
        past->range.to >= std::min(m_range.to, std::max(now - 10min, monitor.history().startedAt())) &&
        past->range.length() < length * 8)
        return;

    // With room to pan on each side, and a few points to the pixel.
    m_isRecalling = true;
    monitor.recall(m_data.queue(),
                   {m_range.from - length, std::min(m_range.to + length, std::max(now, monitor.history().startedAt()))},
                   length / 4000, this, [this, asked = m_data.selection](StoredHistory past) {
                       m_isRecalling = false;
                       if (asked == m_data.selection)
                           m_data.past = std::make_shared<const StoredHistory>(std::move(past));
                       redraw();
                   });
}

void ChartStack::recallShareIfNeeded()
{
    const SourceView& monitor = *m_data.selection.monitor;
    const auto target = monitor.waitTargetOf(m_data.queue());
    const auto isNear = [](Instant a, Instant b) { return std::chrono::abs(a - b) < 10s; };
    if (!target || !monitor.capabilities().keepsHistory || m_isPicture || m_isRecallingShare ||
        (m_shareRange && isNear(m_shareRange->from, m_range.from) && isNear(m_shareRange->to, m_range.to)))
        return;
    m_shareRange = m_range;
    m_isRecallingShare = true;
    monitor.recallTimes(m_data.queue(), m_range, this,
                        [this, asked = m_data.selection, limit = target->within](const TimesByKind& times) {
                            m_isRecallingShare = false;
                            Histogram waits;
                            for (const auto& entry : times)
                                waits.merge(entry.second.wait);
                            if (asked == m_data.selection)
                                m_data.shareMet = waits.shareWithin(limit);
                            redraw();
                        });
}

QStringList ChartStack::folded() const
{
    QStringList titles;
    for (const LaneChart* lane : m_lanes) {
        if (lane->isFolded())
            titles << lane->spec().title;
    }
    return titles;
}

std::optional<Instant> ChartStack::pointedAt() const
{
    const QRect area = m_lanes.front()->rect();
    if (!m_pointerX || *m_pointerX < area.left() || *m_pointerX > area.right())
        return std::nullopt;
    return m_range.from + m_range.length() * ((*m_pointerX - area.left()) / area.width());
}

std::vector<QPointF> ChartStack::plotted(const QString& label) const
{
    std::vector<QPointF> points;
    for (int i = 0; i < m_plot->graphCount(); ++i) {
        if (m_plot->graph(i)->name() != label)
            continue;
        for (const QCPGraphData& point : *m_plot->graph(i)->data())
            points.emplace_back(point.key, point.value);
    }
    return points;
}

void ChartStack::setSpan(std::optional<Seconds> span)
{
    m_view.setSpan(span);
    backToLive();
}

void ChartStack::backToLive()
{
    m_view.backToLive();
    redraw();
    emit viewChanged();
}

void ChartStack::redraw()
{
    if (!m_data.selection.monitor)
        return;
    const History& history = m_data.selection.monitor->history();
    const Instant now = m_data.selection.monitor->isLive() ? history.latest().at : m_data.selection.monitor->now();
    m_range = m_view.range(history.isEmpty() ? now : m_data.selection.monitor->watchedSince(), now);
    recallIfNeeded();
    recallShareIfNeeded();
    m_plot->setBackground(Theme::current().surface);
    m_plot->setFont(font());
    const auto fill = [this] {
        for (LaneChart* lane : m_lanes)
            lane->display(m_data, m_range, !isEnabled());
    };
    fill();
    if (!m_isDragging && foldLanes()) {
        // A lane is scaled by its height, which only drawing works out.
        m_plot->replot();
        fill();
    }
    m_plot->replot();
}

bool ChartStack::foldLanes()
{
    const int line = fontMetrics().height();
    const int heading = m_lanes.front()->margins().top() + 2;
    const int room = height() - heading * static_cast<int>(m_lanes.size()) - line - 6;

    std::vector<LaneChart*> open = m_lanes;
    if (m_audience == Audience::Desk) {
        const auto chosenAt = [&](const LaneChart* lane) {
            return static_cast<size_t>(m_opened.indexOf(lane->spec().title));
        };
        std::erase_if(open, [&](const LaneChart* lane) {
            return m_closed.contains(lane->spec().title) || (lane->isIdle() && !m_opened.contains(lane->spec().title));
        });
        std::ranges::sort(open, {}, [&](const LaneChart* lane) {
            return std::tuple(chosenAt(lane), !lane->spec().isFirst(), !lane->isAlerted(), lane->spec().rank);
        });
        open.resize(std::min<size_t>(open.size(), std::max(room / (line * 5), 1)));
    }

    bool hasChanged = false;
    bool hasTimes = false;
    const double share = std::max(room, 1) / std::max<double>(static_cast<double>(open.size()), 1);
    for (size_t row = m_lanes.size(); row-- > 0;) {
        LaneChart* lane = m_lanes[row];
        const bool isOpen = std::ranges::find(open, lane) != open.end();
        hasChanged = hasChanged || isOpen == lane->isFolded();
        lane->setFolded(!isOpen);
        lane->setShowsTimes(isOpen && !std::exchange(hasTimes, true));
        m_plot->plotLayout()->setRowStretchFactor(static_cast<int>(row), (isOpen ? share : 0) + lane->margins().top() +
                                                                             lane->margins().bottom());
    }
    return hasChanged;
}

void ChartStack::toggleFold(const LaneChart& lane)
{
    const QString& title = lane.spec().title;
    m_opened.removeAll(title);
    m_closed.removeAll(title);
    (lane.isFolded() ? m_opened : m_closed).prepend(title);
    redraw();
}

int ChartStack::leastLaneHeight() const
{
    int least = height();
    for (const LaneChart* lane : m_lanes)
        least = lane->isFolded() ? least : std::min(least, lane->height());
    return least;
}

void ChartStack::moveTo(TimeRange range)
{
    if (!m_data.selection.monitor)
        return;
    const SourceView& monitor = *m_data.selection.monitor;
    m_view.show(range, monitor.isLive() ? monitor.latest().at : monitor.now());
    redraw();
    emit viewChanged();
}

void ChartStack::zoom(double factor, Instant around)
{
    moveTo({around - (around - m_range.from) * factor, around + (m_range.to - around) * factor});
}

void ChartStack::mousePressEvent(QMouseEvent* event)
{
    m_dragX = event->position().x();
    for (LaneChart* lane : m_lanes) {
        if (lane->hasHelpAt(event->pos()))
            ManualWindow::openAt(this, lane->spec().manual());
        else if (lane->hasTitleAt(event->pos()))
            toggleFold(*lane);
        else if (lane->toggleLineAt(event->pos()))
            redraw();
    }
}

void ChartStack::mouseMoveEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    m_pointerX = x;
    if (event->buttons() & Qt::LeftButton) {
        const Seconds shift = m_range.length() * ((std::exchange(m_dragX, x) - x) / m_lanes.front()->width());
        const QScopedValueRollback dragging(m_isDragging, true);
        moveTo({m_range.from + shift, m_range.to + shift});
    } else {
        m_plot->layer("overlay")->replot();
    }
}

void ChartStack::wheelEvent(QWheelEvent* event)
{
    m_pointerX = event->position().x();
    zoom(std::pow(0.8, event->angleDelta().y() / 120.0), pointedAt().value_or(m_range.to));
}

void ChartStack::keyPressEvent(QKeyEvent* event)
{
    const Seconds step = m_range.length() / 8;
    const Instant anchor = m_view.isLive() ? m_range.to : m_range.from + step * 4;
    switch (event->key()) {
    case Qt::Key_Left:
        return moveTo({m_range.from - step, m_range.to - step});
    case Qt::Key_Right:
        return moveTo({m_range.from + step, m_range.to + step});
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom(0.5, anchor);
    case Qt::Key_Minus:
        return zoom(2, anchor);
    case Qt::Key_End:
        return backToLive();
    default:
        if (const int row = event->key() - Qt::Key_1; row >= 0 && row < std::ssize(m_lanes) && !event->modifiers())
            return toggleFold(*m_lanes[static_cast<size_t>(row)]);
        QWidget::keyPressEvent(event);
    }
}

void ChartStack::leaveEvent(QEvent*)
{
    m_pointerX.reset();
    m_plot->layer("overlay")->replot();
}

void ChartStack::resizeEvent(QResizeEvent*)
{
    m_plot->setGeometry(rect());
    redraw();
}

} // namespace qs
