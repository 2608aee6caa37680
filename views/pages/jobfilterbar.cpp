#include "views/pages/jobfilterbar.h"

#include "models/presenters/table.h"
#include "views/dialogs/dialogparts.h"

#include <QAbstractItemView>
#include <QAction>
#include <QBoxLayout>
#include <QComboBox>

namespace qs {

JobFilterBar::JobFilterBar()
    : m_queue(new QComboBox), m_state(new QComboBox), m_payload(hintedField("jobPayloadText", "Text in the payload")),
      m_error(hintedField("jobErrorText", "Text in the error")), m_kind(hintedField("jobKind", "Kind")),
      m_id(hintedField("jobId", "Id")), m_age(hintedField("jobAge", "Older than"))
{
    m_queue->setObjectName("jobQueue");
    m_queue->setAccessibleName("Queue");
    m_queue->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_queue->setMinimumContentsLength(10);
    m_queue->addItem("All queues");
    m_state->setObjectName("jobState");
    m_state->setAccessibleName("State");
    m_state->addItems(QStringList{"Any state"} + jobStateNames);
    auto* search = new QPushButton("Search");
    search->setObjectName("searchJobs");
    search->setProperty("primary", true);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_queue, 4);
    layout->addWidget(m_state);
    for (const auto& [field, width] : {std::pair{m_payload, 6}, {m_error, 5}, {m_kind, 3}, {m_id, 3}, {m_age, 4}}) {
        field->setClearButtonEnabled(true);
        field->setToolTip(field->placeholderText());
        layout->addWidget(field, width);
        connect(field, &QLineEdit::returnPressed, this, &JobFilterBar::submitted);
        connect(field, &QLineEdit::textEdited, this, [this](const QString& text) {
            if (text.isEmpty())
                emit changed();
            else
                emit typingStarted();
        });
    }
    layout->addWidget(search);
    m_id->setToolTip("A new id is looked for in all queues and states");
    m_age->setToolTip("Created longer ago than this, such as 30m, 2h or 7d");

    connect(search, &QPushButton::clicked, this, &JobFilterBar::submitted);
    connect(m_state, &QComboBox::activated, this, &JobFilterBar::changed);
    connect(m_queue, &QComboBox::activated, this, [this](int index) {
        if (index > std::ssize(m_queues))
            return;
        const QueueId queue = index > 0 ? m_queues[index - 1] : QueueId();
        m_filter.table = queue.table;
        m_filter.queue = queue.name;
        emit changed();
    });
    addAction("Find a job", QKeySequence::Find, this, [this] {
        m_payload->setFocus();
        m_payload->selectAll();
    });
}

void JobFilterBar::setQueues(const std::vector<QueueId>& queues)
{
    std::vector<QueueId> sorted = queues;
    std::sort(sorted.begin(), sorted.end());
    if (sorted == m_queues || m_queue->view()->isVisible())
        return;
    m_queues = std::move(sorted);
    showQueue();
}

void JobFilterBar::showQueue()
{
    QHash<QString, int> uses;
    for (const QueueId& queue : m_queues)
        ++uses[queue.name];
    QStringList names{"All queues"};
    qsizetype chosen = 0;
    for (const QueueId& queue : m_queues) {
        if (queue.table == m_filter.table && queue.name == m_filter.queue)
            chosen = names.size();
        names << oneLine(uses[queue.name] > 1 ? say("%1 (%2)", queue.name, queue.table) : queue.name);
    }
    // An old alert can name a queue that is gone.
    if (chosen == 0 && !m_filter.queue.isEmpty()) {
        chosen = names.size();
        names << oneLine(m_filter.queue);
    }
    m_queue->clear();
    m_queue->addItems(names);
    m_queue->setCurrentIndex(static_cast<int>(chosen));
    m_queue->setToolTip(plainTooltip(m_queue->currentText()));
    m_queue->view()->setMinimumWidth(std::min(480, m_queue->view()->sizeHintForColumn(0)));
}

void JobFilterBar::setFilter(const JobFilter& filter)
{
    if (parseDuration(m_age->text()) != filter.olderThan || !filter.olderThan)
        m_age->setText(filter.olderThan ? say("%1s", qRound64(filter.olderThan->count())) : QString());
    m_filter = filter;
    showQueue();
    m_state->setCurrentIndex(filter.state ? static_cast<int>(*filter.state) + 1 : 0);
    for (const auto& [field, text] :
         {std::pair{m_payload, filter.payload}, {m_error, filter.error}, {m_kind, filter.kind}, {m_id, filter.id}}) {
        if (field->text() != text)
            field->setText(text);
    }
}

JobFilter JobFilterBar::filter() const
{
    JobFilter filter = m_filter;
    filter.state.reset();
    if (m_state->currentIndex() > 0)
        filter.state = static_cast<JobState>(m_state->currentIndex() - 1);
    filter.payload = m_payload->text().trimmed();
    filter.error = m_error->text().trimmed();
    // A kind that came from a group is exact, spaces included.
    if (m_kind->text() != m_filter.kind)
        filter.kind = m_kind->text().trimmed();
    filter.id = m_id->text().trimmed();
    const QString age = m_age->text().trimmed();
    filter.olderThan = age.isEmpty() ? std::nullopt : parseDuration(age);
    if (!age.isEmpty() && !filter.olderThan)
        throw Error(say(R"("Older than" takes a time with its unit, such as 30m, 2h or 7d, not "%1".)", age));
    // Someone who has only an id does not know where its job is.
    if (!filter.id.isEmpty() && filter.id != m_filter.id)
        return {.id = filter.id};
    return filter;
}

} // namespace qs
