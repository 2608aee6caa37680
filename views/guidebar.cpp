#include "views/guidebar.h"

#include "views/elidedlabel.h"

#include <QBoxLayout>
#include <QPushButton>

namespace qs {

GuideBar::GuideBar()
    : m_title(new ElidedLabel(TextStyle::Heading, 2)), m_text(new ElidedLabel(TextStyle::Body, 2)),
      m_show(new QPushButton("Show me")), m_next(new QPushButton)
{
    setObjectName("guide");
    m_title->setObjectName("guideTitle");
    m_title->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_title->setFixedWidth(190);
    m_text->setObjectName("guideText");
    m_next->setObjectName("guideNext");
    m_next->setMinimumWidth(70);
    m_show->setObjectName("guideShow");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 4, 12, 4);
    layout->addWidget(m_title);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_show);
    layout->addWidget(m_next);
    setFixedHeight(fontMetrics().height() * 2 + 20);
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_next->setEnabled(false);
        emit advanced();
    });
    connect(m_show, &QPushButton::clicked, this, [this] { emit pageWanted(m_page); });
    hide();
}

void GuideBar::guide(const QString& title, const QString& text, const QString& button, const QString& page)
{
    m_page = page;
    m_show->setVisible(!page.isEmpty());
    m_title->setFullText(title);
    m_text->setFullText(text);
    m_next->setText(button);
    m_next->setEnabled(true);
    m_next->setVisible(!button.isEmpty());
    show();
}

} // namespace qs
