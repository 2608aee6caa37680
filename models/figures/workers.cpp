#include "models/figures/workers.h"

#include <QStringList>

#include <algorithm>

namespace qs {

bool SlotPool::serves(const QString& queue) const
{
    const auto names = [&](const QString& entry) {
        const QString name = entry.trimmed();
        return name == queue || (name.endsWith('*') && queue.startsWith(name.chopped(1)));
    };
    const QString list = queues.trimmed();
    const bool excludes = list.startsWith('-');
    return std::ranges::any_of(list.mid(excludes || list.startsWith('+') ? 1 : 0).split(','), names) != excludes;
}

std::optional<bool> Consumer::serves(const QString& queue) const
{
    if (queues.isEmpty())
        return std::nullopt;
    return std::ranges::any_of(queues.split(';'), [&](const QString& list) { return SlotPool{list}.serves(queue); });
}

} // namespace qs
