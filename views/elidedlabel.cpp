#include "views/elidedlabel.h"

#include "models/presenters/table.h"

#include <QTextLayout>

namespace qs {

ElidedLabel::ElidedLabel(TextStyle style, int mostLines) : m_mostLines(mostLines)
{
    styleLabel(*this, style);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ElidedLabel::setFullText(const QString& text)
{
    m_fullText = oneLine(text);
    setToolTip(plainTooltip(text));
    elide();
}

void ElidedLabel::setMostLines(int lines)
{
    m_mostLines = lines;
    elide();
}

void ElidedLabel::resizeEvent(QResizeEvent* event)
{
    QLabel::resizeEvent(event);
    elide();
}

void ElidedLabel::elide()
{
    ensurePolished();
    const int room = contentsRect().width() - 2;
    QTextLayout layout(m_fullText, font());
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < m_mostLines;
         line = layout.createLine()) {
        line.setLineWidth(room);
        const bool last = lines.size() == m_mostLines - 1;
        const QString text = m_fullText.mid(line.textStart(), last ? -1 : line.textLength()).trimmed();
        lines << fontMetrics().elidedText(text, Qt::ElideRight, room + 1);
    }
    layout.endLayout();
    setText(lines.join('\n'));
}

} // namespace qs
