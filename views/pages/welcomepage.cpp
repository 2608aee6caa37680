#include "views/pages/welcomepage.h"

#include "views/theme.h"

#include <QBoxLayout>
#include <QPushButton>

namespace qs {

WelcomePage::WelcomePage() : m_status(plainLabel({}, TextStyle::Muted))
{
    auto* logo = plainLabel();
    logo->setPixmap(applicationIcon().pixmap(72));

    auto* connectButton = new QPushButton("Connect to a database…");
    connectButton->setObjectName("connect");
    connectButton->setProperty("primary", true);
    auto* demoButton = new QPushButton("Try the demo");
    demoButton->setObjectName("tryDemo");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QPushButton* button : {connectButton, demoButton}) {
        button->setMinimumSize(190, 38);
        button->setAutoDefault(true);
        buttons->addWidget(button);
    }
    buttons->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addStretch(2);
    for (QLabel* label :
         {logo, plainLabel("Queuescope", TextStyle::Title),
          plainLabel("See why a job queue in your database is behind.", TextStyle::Heading),
          plainLabel("It finds pg-boss, River, Oban, Solid Queue, Graphile Worker and eleven more by itself.\n"
                     "Watching is read-only and time-limited, so it is safe to point at production.",
                     TextStyle::Muted)}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addSpacing(12);
    layout->addLayout(buttons);
    m_status->setAlignment(Qt::AlignCenter);
    m_status->setWordWrap(true);
    layout->addWidget(m_status);
    layout->addStretch(3);

    connect(connectButton, &QPushButton::clicked, this, &WelcomePage::connectRequested);
    connect(demoButton, &QPushButton::clicked, this, &WelcomePage::demoRequested);
}

void WelcomePage::setStatus(const QString& text)
{
    m_status->setText(text);
}

} // namespace qs
