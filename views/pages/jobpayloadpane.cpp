#include "views/pages/jobpayloadpane.h"

#include "views/pages/tablepage.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace qs {

JobPayloadPane::JobPayloadPane()
    : m_wanted(new QCheckBox("Show payload")), m_reveal(new QCheckBox("Reveal secrets")), m_part(new QSpinBox),
      m_copy(new QPushButton("Copy")), m_text(textPane("Payload", {}))
{
    m_wanted->setObjectName("showPayload");
    m_reveal->setObjectName("revealSecrets");
    m_copy->setObjectName("copyPayload");
    m_copy->setToolTip("Copies the whole payload, as it is shown");
    m_part->setObjectName("payloadPart");
    m_part->setAccessibleName("Part of the payload");
    m_part->setPrefix("Part ");
    m_part->setKeyboardTracking(false);
    m_text->setWordWrapMode(QTextOption::WrapAnywhere);

    auto* bar = new QHBoxLayout;
    bar->addWidget(m_wanted);
    bar->addWidget(m_reveal);
    bar->addStretch();
    bar->addWidget(m_copy);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(bar);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_part);

    connect(m_wanted, &QCheckBox::toggled, this, [this] {
        clear();
        emit wantedChanged();
    });
    connect(m_reveal, &QCheckBox::clicked, this, &JobPayloadPane::format);
    connect(m_reveal, &QCheckBox::toggled, this, &JobPayloadPane::revealedChanged);
    connect(m_part, &QSpinBox::valueChanged, this, &JobPayloadPane::showPart);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_parts.parts.join(QString())); });
    clear();
}

bool JobPayloadPane::isWanted() const
{
    return m_wanted->isChecked();
}

void JobPayloadPane::setWanted(bool isWanted)
{
    m_wanted->setChecked(isWanted);
}

const JobDetail* JobPayloadPane::revealed() const
{
    return m_reveal->isChecked() ? m_detail.revealed.get() : nullptr;
}

void JobPayloadPane::display(const JobDetail& detail, const QString& sought)
{
    m_detail = detail;
    m_sought = sought;
    m_text->setPlaceholderText("Formatting…");
    format();
}

void JobPayloadPane::clear()
{
    m_thread.reset();
    m_detail = {};
    m_reveal->setChecked(false);
    m_text->setPlaceholderText(isWanted() ? "" : "A payload can hold personal data, so it is read only when you ask.");
    showParts({});
}

void JobPayloadPane::format()
{
    m_thread = std::make_unique<Thread>([this, detail = revealed() ? *revealed() : m_detail,
                                         sought = m_sought](const std::stop_token&, const Thread::Post& post) {
        post([this, parts = PayloadParts::of(detail, sought)] { showParts(parts); });
    });
}

void JobPayloadPane::showParts(const PayloadParts& parts)
{
    const bool isSameJob = !m_parts.parts.isEmpty();
    m_parts = parts;
    const int count = static_cast<int>(parts.parts.size());
    const QSignalBlocker blocker(m_part);
    m_part->setRange(1, std::max(1, count));
    m_part->setSuffix(say(" of %1", count));
    if (!isSameJob)
        m_part->setValue(parts.partWithMatch + 1);
    m_part->setVisible(count > 1);
    m_reveal->setEnabled(m_detail.revealed != nullptr);
    m_copy->setEnabled(count > 0);
    showPart();
}

void JobPayloadPane::showPart()
{
    m_text->setPlainText(m_parts.parts.value(m_part->value() - 1));
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextCursor match = m_text->document()->find(m_sought); !match.isNull()) {
        QTextCharFormat marked;
        marked.setBackground(Theme::current().tinted(Theme::current().warning, 0.4F));
        marks.append({match, marked});
        QTextCursor place = match;
        place.clearSelection();
        m_text->setTextCursor(place);
    }
    m_text->setExtraSelections(marks);
}

} // namespace qs
