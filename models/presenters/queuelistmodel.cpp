#include "models/presenters/queuelistmodel.h"

#include "models/presenters/staleness.h"
#include "models/presenters/table.h"

#include <QTimer>

#include <span>

namespace qs {

static int urgencyOf(const QueueStats& queue)
{
    if (queue.deadLetter || queue.paused)
        return -1;
    return static_cast<int>(std::log2(1 + queue.oldestReady.ifKnown().value_or(0s) / 15s));
}

/// A note is no reason to come first.
static Health rankOfEntry(const QueueListModel::Entry& entry)
{
    return std::max(entry.health, Health::Info);
}

const QueueStats& Selection::statsOrUnknown() const
{
    static const QueueStats unknown;
    const QueueStats* live = stats();
    return live ? *live : unknown;
}

QString stateWord(const QueueStats& queue)
{
    return queue.paused ? "paused" : queue.deadLetter ? "dead letters" : QString();
}

QString QueueListModel::Entry::subtitle() const
{
    if (selection.queue) {
        const QString state = stateWord(selection.statsOrUnknown());
        return state.isEmpty() ? selection.queue->system : say("%1 · %2", state, selection.queue->system);
    }
    if (!selection.monitor || !selection.monitor->isLive())
        return "not connected";
    const ServerInfo server = selection.monitor->latest().server.valueOr({});
    return server.product + ' ' + server.version;
}

QString QueueListModel::Entry::depth() const
{
    return selection.queue ? formatReading(selection.statsOrUnknown().ready) : QString();
}

QString QueueListModel::Entry::age() const
{
    return selection.queue ? formatReading(selection.statsOrUnknown().oldestReady) : QString();
}

bool QueueListModel::Entry::isStale() const
{
    const QueueStats* stats = selection.stats();
    return stats &&
           (isStaleOfJobs(stats->ready, *selection.monitor) || isStaleOfJobs(stats->oldestReady, *selection.monitor));
}

QueueListModel::QueueListModel(const Fleet& fleet, QObject* parent) : QAbstractListModel(parent), m_fleet(fleet)
{
    connect(&fleet, &Fleet::updated, this, &QueueListModel::invalidate);
    m_batch.setSingleShot(true);
    connect(&m_batch, &QTimer::timeout, this, &QueueListModel::refresh);
    refresh();
}

void QueueListModel::setFilter(const QString& text)
{
    m_filter = text.trimmed();
    invalidate();
}

QModelIndex QueueListModel::indexOf(const Selection& selection) const
{
    const auto found = std::find_if(m_entries.begin(), m_entries.end(),
                                    [&](const Entry& each) { return each.selection == selection; });
    return found == m_entries.end() ? QModelIndex() : index(static_cast<int>(found - m_entries.begin()));
}

int QueueListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant QueueListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Entry& shown = entry(index);
    if (role == Qt::DisplayRole)
        return shown.title;
    if (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)
        return {};
    QString whole = say("%1: %2, %3", shown.title, healthName(shown.health), shown.subtitle());
    if (const auto& queue = shown.selection.queue)
        whole += say(", in %1, %2 ready, oldest %3", queue->table, markedIfStale(shown.depth(), shown.isStale()),
                     shown.age());
    return role == Qt::ToolTipRole ? plainTooltip(whole) : whole;
}

std::vector<QueueListModel::Entry> QueueListModel::entriesOf(SourceView& monitor, const QString& filter)
{
    std::vector<Entry> queues;
    queues.reserve(monitor.queues().size());
    for (const QueueId& id : monitor.queues()) {
        const QString label = monitor.latest().labelOf(id);
        if (!label.contains(filter, Qt::CaseInsensitive) && !id.system.contains(filter, Qt::CaseInsensitive))
            continue;
        Entry& entry = queues.emplace_back(Entry{{&monitor, id}, monitor.healthOf(id), oneLine(label)});
        entry.urgency = urgencyOf(entry.selection.statsOrUnknown());
    }

    // An entry is dear to move, so each is moved once.
    std::vector<Entry*> order;
    order.reserve(queues.size());
    for (Entry& entry : queues)
        order.push_back(&entry);
    std::ranges::stable_sort(order, [](const Entry* a, const Entry* b) {
        const std::pair first(rankOfEntry(*a), a->urgency);
        const std::pair second(rankOfEntry(*b), b->urgency);
        return first != second ? first > second : a->title < b->title;
    });
    std::vector<Entry> entries;
    entries.reserve(queues.size() + 1);
    entries.push_back({{&monitor}, monitor.verdict().health, oneLine(monitor.source().name)});
    for (Entry* entry : order)
        entries.push_back(std::move(*entry));
    return entries;
}

std::vector<QueueListModel::Entry> QueueListModel::entriesOf(const std::vector<SourceView*>& monitors)
{
    std::vector<Entry> entries;
    for (SourceView* monitor : monitors) {
        std::vector<Entry> own = entriesOf(*monitor, {});
        entries.insert(entries.end(), std::make_move_iterator(own.begin() + (own.size() > 1 ? 1 : 0)),
                       std::make_move_iterator(own.end()));
    }
    if (monitors.size() > 1) {
        std::ranges::stable_sort(entries, std::greater(),
                                 [](const Entry& entry) { return std::pair(rankOfEntry(entry), entry.urgency); });
    }
    return entries;
}

Selection QueueListModel::lead() const
{
    SourceView* worst = m_entries.front().selection.monitor;
    if (!worst || !m_filter.isEmpty() || worst->verdict().queue)
        return worst ? leadOf(*worst) : Selection();
    return m_entries[m_entries.size() > 1 && m_entries[1].selection.monitor == worst ? 1 : 0].selection;
}

Selection QueueListModel::leadOf(SourceView& monitor)
{
    if (const auto queue = monitor.verdict().queue; queue && monitor.latest().queue(*queue))
        return {&monitor, queue};
    const std::vector<Entry> entries = entriesOf(monitor, {});
    return entries[std::min<size_t>(1, entries.size() - 1)].selection;
}

void QueueListModel::invalidate(const SourceView* changed)
{
    if (!changed)
        m_bySource.clear();
    // A large fleet or source is put in order a few times a second, and not in the frame that draws its poll.
    const bool canWait = changed && m_bySource.contains(changed) && (m_fleet.monitors().size() > 4 || rowCount() > 200);
    m_bySource[changed].clear();
    if (!canWait)
        refresh();
    else if (!m_batch.isActive())
        m_batch.start(400ms);
}

void QueueListModel::refresh()
{
    std::vector<std::span<const Entry>> sources;
    for (const auto& monitor : m_fleet.monitors()) {
        std::vector<Entry>& own = m_bySource[monitor];
        if (own.empty())
            own = entriesOf(*monitor, m_filter);
        sources.emplace_back(own);
    }
    std::stable_sort(sources.begin(), sources.end(),
                     [](const auto& a, const auto& b) { return a.front().health > b.front().health; });
    std::vector<Entry> entries;
    for (const auto& source : sources)
        entries.insert(entries.end(), source.begin(), source.end());

    if (m_holdsOrder && entries.size() == m_entries.size()) {
        const auto keyOf = [](const Entry& each) {
            return std::pair(each.selection.monitor.data(), each.selection.queue);
        };
        std::map<std::pair<SourceView*, std::optional<QueueId>>, size_t> places;
        for (const Entry& each : m_entries)
            places.emplace(keyOf(each), places.size());
        if (std::ranges::all_of(entries, [&](const Entry& each) { return places.contains(keyOf(each)); }))
            std::ranges::sort(entries, {}, [&](const Entry& each) { return places.at(keyOf(each)); });
    }
    const bool sameRows = std::equal(entries.begin(), entries.end(), m_entries.begin(), m_entries.end(),
                                     [](const Entry& a, const Entry& b) { return a.selection == b.selection; });
    if (!sameRows)
        beginResetModel();
    m_entries = std::move(entries);
    if (!sameRows)
        endResetModel();
    else
        emit refreshed();
}

} // namespace qs
