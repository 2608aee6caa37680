#include "views/figuretile.h"

#include "models/presenters/shortnames.h"
#include "models/presenters/staleness.h"
#include "models/presenters/table.h"
#include "views/sparkline.h"
#include "views/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace qs {

static constexpr QMargins tileMargins(12, 8, 12, 8);

FigureTile::FigureTile(double figureScale) : m_figureScale(figureScale)
{
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigureTile::display(FigureCard card, TimeRange range, QStringList neighbours)
{
    m_card = std::move(card);
    m_range = range;
    m_neighbours = std::move(neighbours);
    QStringList parts{markedIfStale(say("%1 %2", m_card.figure, m_card.unit).trimmed(), m_card.isStale), m_card.note,
                      m_card.health ? healthName(*m_card.health) : QString()};
    parts.removeAll(QString());
    setAccessibleName(say("%1: %2", m_card.title, parts.join(", ")));
    setToolTip(plainTooltip(accessibleName()));
    update();
}

QFont FigureTile::figureFont(double zoom) const
{
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * m_figureScale * zoom);
    large.setWeight(QFont::DemiBold);
    large.setItalic(m_card.isStale);
    return large;
}

QSize FigureTile::minimumSizeHint() const
{
    return QSize(100, 2 * fontMetrics().height() + QFontMetrics(figureFont(1)).height()).grownBy(tileMargins);
}

void FigureTile::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

void FigureTile::paintTitle(QPainter& painter, QRect& box) const
{
    QRect line(box.topLeft(), QSize(box.width(), fontMetrics().height()));
    box.setTop(line.bottom() + 1);
    if (m_card.health) {
        paintHealth(painter, QRectF(line.left(), line.center().y() - 6, 14, 14), *m_card.health);
        line.setLeft(line.left() + 20);
    }
    QFont medium = font();
    medium.setWeight(QFont::Medium);
    painter.setFont(medium);
    painter.setPen(m_card.health ? Theme::current().text : Theme::current().muted);
    const auto elide = [&](const QString& title) {
        return painter.fontMetrics().elidedText(title, Qt::ElideMiddle, line.width());
    };
    const bool isWhole = elide(m_card.title) == m_card.title;
    painter.drawText(line, Qt::AlignVCenter,
                     isWhole ? m_card.title : elideApart(QStringList(m_card.title) + m_neighbours, elide).front());
}

void FigureTile::paintFigure(QPainter& painter, QRect& box) const
{
    const Theme& theme = Theme::current();
    const QString unit = markedIfStale(m_card.unit, m_card.isStale).trimmed();
    const int unitWidth = unit.isEmpty() ? 0 : fontMetrics().horizontalAdvance(unit) + 6;
    // A larger tile has larger writing, and a long figure smaller.
    const double zoom = std::clamp(std::min(width() / 200.0, height() / (minimumSizeHint().height() + 36.0)), 1.0, 1.4);
    const QFontMetrics metrics(figureFont(zoom));
    const double fit =
        static_cast<double>(box.width() - unitWidth) / std::max(metrics.horizontalAdvance(m_card.figure), 1);
    painter.setFont(figureFont(zoom * std::clamp(fit, 0.3, 1.0)));
    painter.setPen(m_card.isStale ? theme.muted : theme.text);
    const int baseline = box.top() + metrics.ascent();
    painter.drawText(box.left(), baseline, m_card.figure);
    const int end = box.left() + painter.fontMetrics().horizontalAdvance(m_card.figure);
    painter.setFont(font());
    painter.setPen(theme.muted);
    painter.drawText(end + 6, baseline, unit);
    box.setTop(box.top() + metrics.height());
}

void FigureTile::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    const Health health = m_card.health.value_or(Health::Healthy);
    const bool isLoud = health >= Health::Warning;
    const QColor ink = m_card.isStale ? theme.muted : health >= Health::Unknown ? theme.colorOf(health) : theme.accent;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor border = isLoud ? theme.tinted(theme.colorOf(health), 0.55F) : theme.border;
    painter.setPen(QPen(hasFocus() || underMouse() ? theme.accent : border, hasFocus() ? 2 : 1));
    painter.setBrush(theme.tinted(theme.colorOf(health), isLoud ? 0.07F : 0));
    const double inset = painter.pen().widthF() / 2;
    painter.drawRoundedRect(QRectF(rect()).adjusted(inset, inset, -inset, -inset), 8, 8);

    QRect box = rect().marginsRemoved(tileMargins);
    paintTitle(painter, box);
    paintFigure(painter, box);
    painter.drawText(box, Qt::AlignTop, fontMetrics().elidedText(m_card.note, Qt::ElideRight, box.width()));
    box.setTop(box.top() + fontMetrics().height() + 6);
    paintTrends(painter, box, ink);
}

void FigureTile::paintTrends(QPainter& painter, const QRect& box, const QColor& ink) const
{
    if (box.height() < 10 || m_card.trend.empty())
        return;
    const Sparkline trend{m_card.trend, m_range};
    if (m_card.flow.empty() || box.height() < 3 * fontMetrics().height() + 8)
        return trend.paint(painter, box, QPen(ink, 1.5), true);
    // A queue that keeps up has no depth, and shows its work only in its flow.
    const Theme& theme = Theme::current();
    const int labels = fontMetrics().horizontalAdvance("ready") + 8;
    const auto paintStrip = [&](const Sparkline& line, const char* label, int top, const QColor& color) {
        const QRect strip(box.left(), top, box.width(), box.height() / 2 - 4);
        painter.drawText(strip, Qt::AlignBottom, label);
        line.paint(painter, strip.adjusted(labels, 0, 0, 0), QPen(color, 1.5), true);
    };
    paintStrip(trend, "ready", box.top(), ink);
    paintStrip({m_card.flow, m_range, 1}, "out", box.center().y() + 4, m_card.isStale ? theme.muted : theme.teal);
}

} // namespace qs
