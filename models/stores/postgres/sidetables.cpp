#include "models/stores/postgres/sidetables.h"

#include <QHash>

#include <map>

namespace qs {

namespace {

template <typename T>
Reading<T> combined(const Reading<T>& a, const Reading<T>& b, T value)
{
    return {value, std::max(a.quality(), b.quality()), std::min(a.readAt(), b.readAt())};
}

void addSide(QueueStats& total, const QueueStats& side, const Layout& layout)
{
    if (layout.has(Part::Running)) {
        total.running = side.running;
        total.stuck = side.stuck;
        total.longestOverdue = side.longestOverdue;
    }
    if (layout.has(Part::Failed)) {
        total.failed = side.failed;
        total.errors = side.errors;
    }
    if (!layout.has(Part::DueAt))
        return;
    total.scheduled = total.scheduled.isKnown() && side.scheduled.isKnown()
                          ? combined(total.scheduled, side.scheduled, total.scheduled.value() + side.scheduled.value())
                      : total.scheduled.isKnown() ? side.scheduled
                                                  : total.scheduled;
    // Due jobs stay in a side table only while their scheduler is down, which has a rule of its own.
    if (side.ready.ifKnown().value_or(0) == 0 || !total.ready.isKnown())
        return;
    total.ready = combined(total.ready, side.ready, total.ready.value() + side.ready.value());
    if (total.oldestReady.isKnown() && side.oldestReady.isKnown())
        total.oldestReady = combined(total.oldestReady, side.oldestReady,
                                     std::max(total.oldestReady.value(), side.oldestReady.value()));
}

} // namespace

std::vector<QueueStats> joinSideTables(const TableFigures& main, const std::vector<TableFigures>& sides)
{
    std::map<QueueId, QueueStats> joined;
    for (const QueueStats& queue : main.queues)
        joined[queue.id] = queue;
    for (const TableFigures& side : sides) {
        for (const QueueStats& queue : side.queues)
            joined.try_emplace(queue.id, main.absent).first->second.id = queue.id;
    }
    // An empty table stands in under its own name, until there is a real queue to show.
    if (const auto standIn = joined.find(main.table.queueId({})); standIn != joined.end() && joined.size() > 1)
        joined.erase(standIn);

    for (const TableFigures& side : sides) {
        QHash<QueueId, const QueueStats*> own;
        for (const QueueStats& queue : side.queues)
            own[queue.id] = &queue;
        for (auto& [id, total] : joined)
            addSide(total, *own.value(id, &side.absent), side.table.layout);
    }
    std::vector<QueueStats> queues;
    std::transform(joined.begin(), joined.end(), std::back_inserter(queues),
                   [](auto& entry) { return std::move(entry.second); });
    return queues;
}

} // namespace qs
