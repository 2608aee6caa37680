#include "models/presenters/queuelistmodel.h"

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
    QString whole = say("%1: %2, %3", shown.title, healthName(shown.health), shown.subtitle);
    if (const auto& queue = shown.selection.queue)
        whole += say(", in %1, %2 ready, oldest %3", queue->table, shown.depth, shown.age);
    switch (role) {
    case Qt::DisplayRole:
        return shown.title;
    case Qt::AccessibleTextRole:
        return whole;
    case Qt::ToolTipRole:
        return plainTooltip(whole);
    default:
        return {};
    }
}

std::vector<QueueListModel::Entry> QueueListModel::entriesOf(SourceView& monitor, const QString& filter)
{
    std::vector<Entry> entries;
    const Freshness freshness{monitor.now(), monitor.interval()};
    for (const QueueId& id : monitor.queues()) {
        const QString label = monitor.latest().labelOf(id);
        if (!label.contains(filter, Qt::CaseInsensitive) && !id.system.contains(filter, Qt::CaseInsensitive))
            continue;
        const Selection selection{&monitor, id};
        static const QueueStats unknown;
        const QueueStats* live = selection.stats();
        const QueueStats& stats = live ? *live : unknown;
        const char* note = stats.paused ? " · paused" : stats.deadLetter ? " · dead letters" : "";
        entries.push_back({selection, monitor.healthOf(id), oneLine(label), id.system + note,
                           formatReading(stats.ready), formatReading(stats.oldestReady), urgencyOf(stats),
                           stats.ready.isKnown() && freshness.isOld(stats.ready.readAt())});
    }

    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        // A note is no reason to come first.
        const auto rank = [](const Entry& each) { return each.health == Health::Info ? Health::Healthy : each.health; };
        return std::tuple(rank(a), a.urgency, b.title) > std::tuple(rank(b), b.urgency, a.title);
    });
    const ServerInfo server = monitor.latest().server.valueOr({});
    entries.insert(entries.begin(), {{&monitor},
                                     monitor.verdict().health,
                                     oneLine(monitor.source().name),
                                     monitor.isLive() ? server.product + ' ' + server.version : "not connected"});
    return entries;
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
    // The polls of a large fleet are drawn a few times a second, not one by one.
    const bool canWait = changed && m_fleet.monitors().size() > 4 && m_bySource.contains(changed);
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
    else if (!m_entries.empty())
        emit dataChanged(index(0), index(rowCount() - 1));
}

} // namespace qs
