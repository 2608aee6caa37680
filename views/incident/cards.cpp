#include "views/incident/cards.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPainterPath>
#include <QWheelEvent>

namespace qs {

IncidentCard::IncidentCard(const QString& heading)
    : m_heading(plainLabel()), m_top(new QHBoxLayout), m_body(new QVBoxLayout(this))
{
    m_heading->setFont(scaledFont(font(), 1.1, QFont::DemiBold));
    m_top->addWidget(m_heading);
    m_top->addStretch();
    m_body->setContentsMargins(14, 10, 14, 10);
    m_body->setSpacing(6);
    m_body->addLayout(m_top);
    setHeading(heading);
}

void IncidentCard::setHeading(const QString& heading)
{
    showText(*m_heading, heading);
    setAccessibleName(heading);
}

void IncidentCard::addToHeading(QWidget* widget)
{
    m_top->addWidget(widget);
}

void IncidentCard::setStressed(bool isStressed)
{
    m_isStressed = isStressed;
    update();
}

void IncidentCard::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    painter.setPen(theme.border);
    painter.setBrush(m_isStressed ? theme.tinted(theme.accent, 0.06F) : theme.surface);
    painter.drawPath(outline);
    if (m_isStressed) {
        painter.setClipRect(0, 0, 4, height());
        painter.fillPath(outline, theme.accent);
    }
}

GrowingText::GrowingText(const QString& name)
{
    setObjectName(name);
    setAccessibleName(name);
    setReadOnly(true);
    setTabChangesFocus(true);
    setStyleSheet("QTextEdit:!focus { border-color: transparent; }");
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    document()->setDocumentMargin(0);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](QSizeF size) { setFixedHeight(qRound(size.height()) + 2 * frameWidth() + 2); });
}

void GrowingText::display(const QString& html)
{
    if (html != m_shownHtml && !(textCursor().hasSelection() && hasFocus()))
        setHtml(m_shownHtml = html);
}

void GrowingText::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

QLabel* wrappingLabel(TextStyle style)
{
    QLabel* label = plainLabel({}, style);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    label->setSizePolicy(policy);
    return label;
}

void showText(QLabel& label, const QString& text)
{
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

QFont scaledFont(const QFont& font, double factor, QFont::Weight weight)
{
    QFont scaled = font;
    scaled.setPointSizeF(font.pointSizeF() * factor);
    scaled.setWeight(weight);
    return scaled;
}

} // namespace qs
