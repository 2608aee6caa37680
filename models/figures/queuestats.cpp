#include "models/figures/queuestats.h"

namespace qs {

QHash<QueueId, QString> labelsOfNamesakes(const QList<QueueId>& queues)
{
    const auto withSchema = [](const QueueId& id) {
        return (id.table.contains('.') ? id.table.section('.', 0, -2) : id.table) + '.' + id.name;
    };
    QHash<QString, int> byName;
    for (const QueueId& id : queues)
        ++byName[id.name];
    QHash<QueueId, QString> labels;
    QHash<QString, int> byLabel;
    for (const QueueId& id : queues) {
        if (byName[id.name] > 1)
            ++byLabel[labels[id] = withSchema(id)];
    }
    for (auto label = labels.begin(); label != labels.end(); ++label) {
        if (byLabel[*label] > 1)
            *label = label.key().table + '.' + label.key().name;
    }
    return labels;
}

Age QueueStats::percentile(Histogram JobTimes::*of, double share) const
{
    if (!times.isKnown())
        return times.quality() == Quality::NotApplicable ? Age::notApplicable(times.reason())
                                                         : Age::unavailable(times.reason());
    const auto span = (times->all.*of).percentile(share);
    return span ? Age(*span, times.quality(), times.readAt())
                : Age::notApplicable(of == &JobTimes::wait ? "no job was seen to start in the last 5 min"
                                                           : "no job was seen to end in the last 5 min");
}

} // namespace qs
