#include "models/rules/gaugetext.h"

#include <cmath>

namespace qs {

QString formatPercent(double percent)
{
    return QString::number(std::floor(percent * 10) / 10) + '%';
}

QString formatAmount(const Gauge& gauge, double amount)
{
    if (gauge.isInBytes())
        return formatBytes(std::llround(amount));
    return amount < 1e12 ? formatNumber(amount) : QString::number(amount, 'g', 2);
}

QString formatGrowth(const Gauge& gauge)
{
    const Rate& rate = gauge.growth.perSecond;
    if (!rate.isKnown() || !gauge.isInBytes())
        return formatReading(rate);
    return withQuality(rate.quality(), formatAmount(gauge, rate.value() * 3600) + " an hour");
}

QString describeRunOut(const Gauge& gauge)
{
    const Growth& growth = gauge.growth;
    const auto left = gauge.timeLeft();
    if (left == 0s)
        return "Nothing is left.";
    if (!growth.perSecond.isKnown())
        return "Its rate is not known yet, so there is no date.";
    const QString watched = formatDuration(growth.watchedFor);
    if (growth.perSecond.value() <= 0)
        return say("It has not grown in the last %1.", watched);
    const auto end = gauge.runsOutAt();
    if (!left || !end)
        return say("It grew by %1 over the last %2.", formatGrowth(gauge), watched);
    return say("At the rate of the last %1, %2, it runs out in %3, at %4.", watched, formatGrowth(gauge),
               formatDuration(*left), formatDate(*end));
}

void addGaugeFacts(const Gauge& gauge, Finding& finding)
{
    finding.evidence.emplace_back("used", gauge.used);
    if (gauge.limit)
        finding.evidence.emplace_back("limit", *gauge.limit);
    finding.evidence.emplace_back("used_per_second", gauge.growth.perSecond);
    if (const auto end = gauge.runsOutAt())
        finding.evidence.emplace_back("runs_out_at", formatIso(*end));
}

double megabytes(qint64 bytes)
{
    return static_cast<double>(bytes) / (1 << 20);
}

std::vector<QueueId> queueIdsOf(const Sample& sample, const QString& table)
{
    std::vector<QueueId> ids;
    for (const QueueStats& queue : sample.queues) {
        if (table.isEmpty() || queue.id.table == table)
            ids.push_back(queue.id);
    }
    return ids;
}

} // namespace qs
