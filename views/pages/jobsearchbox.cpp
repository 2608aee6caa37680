#include "views/pages/jobsearchbox.h"

#include "models/presenters/table.h"
#include "views/dialogs/dialogparts.h"
#include "views/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QStringListModel>

namespace qs {

JobSearchBox::JobSearchBox()
    : m_chipRow(new QHBoxLayout), m_field(hintedField("jobSearch", "Search jobs")),
      m_suggestions(new QStringListModel(this))
{
    m_field->setStyleSheet("QLineEdit { border: 0; background: transparent; padding: 5px 2px; }");
    m_field->setMinimumWidth(140);
    m_field->setPlaceholderText("Search: a job id, any text, order=48151, state:failed, since:1h, since:deploy");
    m_field->setToolTip("FIELD=VALUE looks at a field of the payload; write a.b for a nested one.\n"
                        "The other words are state:, queue:, kind:, error:, text:, id:, since:, until: and older:.\n"
                        "Put a value with spaces in double quotes. Enter searches to the end.");
    m_field->installEventFilter(this);
    setFocusProxy(m_field);
    auto* completer = new QCompleter(m_suggestions, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_field->setCompleter(completer);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    layout->setSpacing(4);
    layout->addLayout(m_chipRow);
    layout->addWidget(m_field, 1);

    connect(m_field, &QLineEdit::returnPressed, this, &JobSearchBox::submit);
    connect(m_field, &QLineEdit::textEdited, this, &JobSearchBox::typingStarted);
    // Queued, since the completer fills the field after it has sent this.
    connect(completer, qOverload<const QString&>(&QCompleter::activated), this, &JobSearchBox::submit,
            Qt::QueuedConnection);
    addAction("Find a job", QKeySequence::Find, this, [this] {
        m_field->setFocus();
        m_field->selectAll();
    });
}

void JobSearchBox::setNames(SearchNames names)
{
    const bool hasNewQueues = names.queues != m_names.queues;
    m_names = std::move(names);
    if (hasNewQueues || m_suggestions->rowCount() == 0)
        m_suggestions->setStringList(searchSuggestions(m_names));
}

void JobSearchBox::setFilter(const JobFilter& filter)
{
    if (std::exchange(m_filter, filter) == filter)
        return;
    for (QPushButton* chip : std::exchange(m_chips, {})) {
        chip->setParent(nullptr);
        chip->deleteLater();
    }
    QWidget* previous = m_field;
    for (const JobChip& each : chipsOf(filter, m_names)) {
        auto* chip = m_chips.emplace_back(new QPushButton);
        chip->setText(fontMetrics().elidedText(each.text, Qt::ElideRight, 240).replace('&', "&&") + "  ×");
        chip->setProperty("chip", true);
        chip->setAccessibleName("Remove " + each.text);
        chip->setToolTip(plainTooltip(chip->accessibleName()));
        chip->setMinimumWidth(40);
        m_chipRow->addWidget(chip);
        setTabOrder(std::exchange(previous, chip), chip);
        connect(chip, &QPushButton::clicked, this, [this, without = each.without] {
            m_field->setFocus();
            emit chipRemoved(without);
        });
    }
}

void JobSearchBox::submit()
{
    try {
        const std::vector<JobFilter> filters = filtersWithWords(m_filter, m_field->text(), m_names);
        m_field->clear();
        emit submitted(filters);
    } catch (const Error& error) {
        emit refused(error.message());
    }
}

bool JobSearchBox::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        update();
    const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key && key->key() == Qt::Key_Backspace && !key->isAutoRepeat() && m_field->text().isEmpty() &&
        !m_chips.empty()) {
        m_chips.back()->click();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

void JobSearchBox::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(m_field->hasFocus() ? theme.accent : theme.border);
    painter.setBrush(theme.surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
}

} // namespace qs
