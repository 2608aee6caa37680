#include "models/presenters/timesjson.h"

#include "models/figures/json.h"

#include <cmath>

namespace qs {

static QJsonObject percentilesJson(const Histogram& histogram)
{
    QJsonObject json;
    for (const auto& [name, share] : reportedPercentiles)
        json[name] = orNull(histogram.percentile(share));
    return json;
}

void addTimesJson(QJsonObject& json, const QueueStats& queue, const std::optional<WaitTarget>& target)
{
    const bool isKnown = queue.times.isKnown();
    const QueueTimes times = queue.times.valueOr({});
    json["wait_seconds"] = isKnown ? percentilesJson(times.all.wait) : QJsonValue();
    json["run_seconds"] = isKnown ? percentilesJson(times.all.run) : QJsonValue();
    json["times_sampled"] = isKnown && !queue.times.isExact();
    json["why_no_times"] = isKnown ? QJsonValue() : queue.times.reason();
    QJsonArray kinds;
    for (const auto& [kind, own] : times.byKind.asKeyValueRange()) {
        kinds << QJsonObject{{"kind", kind},
                             {"ended", qRound64(own.ended)},
                             {"failed", qRound64(own.failed)},
                             {"wait_seconds", percentilesJson(own.wait)},
                             {"run_seconds", percentilesJson(own.run)}};
    }
    json["kinds"] = kinds;
    json["wait_target"] = QJsonValue();
    if (target) {
        json["wait_target"] = QJsonObject{{"share", target->share},
                                          {"within_seconds", target->within.count()},
                                          {"share_met", orNull(times.all.wait.shareWithin(target->within))}};
    }
}

} // namespace qs
