#include "views/incident/chainview.h"

#include "models/figures/format.h"
#include "views/incident/cards.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace qs {

class ChainLinkView : public QWidget
{
public:
    explicit ChainLinkView(size_t number) : m_number(number)
    {
        m_role->setFont(scaledFont(font(), 0.9));
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(32, 2, 0, 10);
        layout->setSpacing(1);
        for (QWidget* part : std::initializer_list<QWidget*>{m_role, m_text, m_barArea})
            layout->addWidget(part);
    }

    void display(const ChainLink& link, bool isLast)
    {
        m_role->setText(link.role);
        m_text->setText(link.deskValue.isEmpty() ? link.text : say("%1. The value is %2", link.text, link.deskValue));
        m_bars = link.bars;
        m_isLast = isLast;
        m_barArea->setFixedHeight(static_cast<int>(m_bars.size()) * fontMetrics().height() + 3);
        m_barArea->setVisible(!m_bars.empty());
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = Theme::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (!m_isLast)
            painter.fillRect(QRectF(9, 20, 2, height()), theme.border);
        const QRectF badge(0, 0, 20, 20);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.accent);
        painter.drawEllipse(badge);
        painter.setPen(theme.surface);
        painter.setFont(scaledFont(font(), 0.9, QFont::DemiBold));
        painter.drawText(badge, Qt::AlignCenter, QString::number(m_number));

        QRectF row(m_barArea->x(), m_barArea->y() + 3, m_barArea->width(), fontMetrics().height());
        for (const FindingBar& bar : m_bars) {
            drawBar(painter, row, bar);
            row.translate(0, row.height());
        }
    }

private:
    void drawBar(QPainter& painter, const QRectF& row, const FindingBar& bar) const
    {
        const Theme& theme = Theme::current();
        const int side = fontMetrics().horizontalAdvance("before") + 6;
        QRectF track(row.left() + side, row.center().y() - 4.5, row.width() - 2 * side - 12, 9);
        painter.setFont(scaledFont(font(), 0.9));
        painter.setPen(theme.muted);
        painter.drawText(row, Qt::AlignVCenter, bar.label);
        painter.setFont(scaledFont(font(), 0.9, QFont::DemiBold));
        painter.setPen(theme.text);
        painter.drawText(row.adjusted(track.right() + 8 - row.left(), 0, 0, 0), Qt::AlignVCenter, bar.figure);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.tinted(theme.muted, 0.14F));
        painter.drawRoundedRect(track, 3, 3);
        track.setWidth(bar.length > 0 ? std::max(track.width() * bar.length, 3.0) : 0);
        painter.setBrush(bar.isUsual ? theme.muted : theme.warning);
        painter.drawRoundedRect(track, 3, 3);
    }

    size_t m_number;
    QLabel* m_role = wrappingLabel(TextStyle::Muted);
    QLabel* m_text = wrappingLabel();
    QWidget* m_barArea = new QWidget;
    std::vector<FindingBar> m_bars;
    bool m_isLast = false;
};

ChainView::ChainView() : m_cause(wrappingLabel()), m_list(new QVBoxLayout), m_asides(wrappingLabel(TextStyle::Muted))
{
    setObjectName("causes");
    m_asides->setFont(scaledFont(font(), 0.9));
    m_list->setSpacing(0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(10);
    layout->addWidget(m_cause);
    layout->addLayout(m_list);
    layout->addWidget(m_asides);
}

void ChainView::display(const IncidentChain& chain)
{
    showText(*m_cause, chain.cause);
    while (m_links.size() < chain.links.size())
        m_list->addWidget(m_links.emplace_back(new ChainLinkView(m_links.size() + 1)));
    while (m_links.size() > chain.links.size()) {
        delete m_links.back();
        m_links.pop_back();
    }
    for (size_t i = 0; i < m_links.size(); ++i)
        m_links[i]->display(chain.links[i], i + 1 == m_links.size());
    showText(*m_asides, chain.asides.join('\n'));
}

} // namespace qs
