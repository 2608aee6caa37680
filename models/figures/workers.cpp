#include "models/figures/workers.h"

#include <QStringList>

#include <algorithm>

namespace qs {

std::optional<bool> Consumer::serves(const QString& queue) const
{
    if (queues.isEmpty())
        return std::nullopt;
    const auto names = [&](const QString& entry) {
        const QString name = entry.trimmed();
        return name == queue || (name.endsWith('*') && queue.startsWith(name.chopped(1)));
    };
    const QStringList pools = queues.split(';');
    return std::any_of(pools.begin(), pools.end(), [&](const QString& text) {
        const QString pool = text.trimmed();
        const bool excludes = pool.startsWith('-');
        const QStringList entries = pool.mid(excludes || pool.startsWith('+') ? 1 : 0).split(',');
        return std::any_of(entries.begin(), entries.end(), names) != excludes;
    });
}

} // namespace qs
