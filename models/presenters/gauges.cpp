#include "models/presenters/gauges.h"

#include "models/figures/json.h"
#include "models/rules/gaugetext.h"

#include <cmath>

namespace qs {

namespace {

struct GaugeWords {
    const char* id;
    const char* title;
    const char* whenSpent;
};

const GaugeWords& wordsFor(GaugeKind kind)
{
    static constexpr GaugeWords words[]{
        {"sequence", "Id sequence", "When it runs out, inserts fail."},
        {"transaction_ids", "Transaction ids",
         "This is the age of the oldest rows that vacuum has not frozen. At the limit, the server refuses all writes."},
        {"multixacts", "Multixact ids",
         "This is the age of the oldest shared row lock that vacuum has not frozen. At the limit, such locks fail."},
        {"notify_queue", "NOTIFY queue", "While it is full, every transaction that runs NOTIFY fails."},
        {"retained_wal", "WAL kept by a slot", "At its limit the slot is lost. Without one, it can fill the disk."},
        {"table_size", "Table size", "Only the disk limits it. Indexes are not counted."},
        {"toast_size", "TOAST size", "This holds the table's large values. Only the disk limits it."},
    };
    return words[static_cast<size_t>(kind)];
}

Row gaugeRow(const Gauge& gauge)
{
    const Count& used = gauge.used;
    const auto percent = gauge.percent();
    const auto left = gauge.timeLeft();
    const auto end = gauge.runsOutAt();
    const double amount = used.isKnown() ? plainNumber(used.value()) : -1;
    const bool isBounded = gauge.limit || !used.isKnown();
    const Rate& rate = gauge.growth.perSecond;
    const QString when = end ? formatDate(*end) : left ? "not in 100 years" : !isBounded || rate.isKnown() ? "–" : "?";
    Row row{say("%1/%2", wordsFor(gauge.kind).id, gauge.name),
            {wordsFor(gauge.kind).title, gauge.name,
             Cell(withQuality(used.quality(), used.isKnown() ? formatAmount(gauge, amount) : QString()), amount),
             gauge.limit ? Cell(formatAmount(gauge, plainNumber(*gauge.limit)), plainNumber(*gauge.limit))
                         : Cell(isBounded ? "?" : "the disk", -1),
             percent ? Cell(withQuality(used.quality(), formatPercent(*percent)), *percent)
                     : Cell(isBounded ? "?" : "–", -1),
             Cell(formatGrowth(gauge), rate.isKnown() ? rate.value() : -1),
             Cell(when, left.value_or(Seconds::max()).count())},
            say("%1 %2", wordsFor(gauge.kind).whenSpent,
                used.isKnown() ? describeRunOut(gauge) : say("It is not known: %1.", used.reason()))};
    row.cells[2].tip = used.reason();
    return row;
}

} // namespace

std::vector<Gauge> gaugesOf(const Sample& sample)
{
    if (!sample.serverHealth)
        return {};
    const ServerHealth& health = sample.health();
    std::vector<Gauge> all;
    const auto isThere = [&](GaugeKind kind, const auto& reading) {
        if (!reading.isKnown() && (sample.hasStatistics() || reading.quality() != Quality::NotApplicable))
            all.push_back({.kind = kind, .used = Count::unavailable(whyNotCurrent(reading, sample.at))});
        return reading.isKnown();
    };
    const auto addEach = [&](GaugeKind kind, const auto& reading) {
        if (isThere(kind, reading))
            std::transform(reading->begin(), reading->end(), std::back_inserter(all),
                           [](auto& each) { return each.gauge; });
    };
    if (isThere(GaugeKind::TransactionIds, health.freezeAge))
        all.push_back(health.freezeAge->gauge);
    if (isThere(GaugeKind::Multixacts, health.multixactAge))
        all.push_back(health.multixactAge->gauge);
    if (isThere(GaugeKind::NotifyQueue, health.notifyQueue))
        all.push_back(health.notifyQueue.value());
    addEach(GaugeKind::RetainedWal, health.slotWal);
    addEach(GaugeKind::Sequence, health.sequences);
    addEach(GaugeKind::TableSize, health.tableSizes);

    for (Gauge& gauge : all) {
        if (const QString why = whyNotCurrent(gauge.used, sample.at); !why.isEmpty()) {
            gauge.used = Count::unavailable(why);
            gauge.growth = {};
        }
    }
    // By whole percents, so that the rows do not jump about.
    const auto fullness = [](const Gauge& gauge) { return std::floor(gauge.percent().value_or(0)); };
    std::stable_sort(all.begin(), all.end(), [&](const Gauge& a, const Gauge& b) { return fullness(a) > fullness(b); });
    return all;
}

QString gaugeKindName(GaugeKind kind)
{
    return wordsFor(kind).id;
}

Table gaugeTable(const Sample& sample)
{
    Table table{{"What", "Of", "Used", "Limit", "Full", "Grows by", "Runs out"},
                {},
                "This store shows nothing that can run out"};
    for (const Gauge& gauge : gaugesOf(sample))
        table.rows.push_back(gaugeRow(gauge));
    return table;
}

QJsonArray gaugesJson(const Sample& sample)
{
    QJsonArray all;
    for (const Gauge& gauge : gaugesOf(sample)) {
        const auto end = gauge.runsOutAt();
        all.append(QJsonObject{{"kind", gaugeKindName(gauge.kind)},
                               {"name", orNull(gauge.name)},
                               {"table", orNull(gauge.table)},
                               {"unit", gauge.isInBytes() ? "bytes" : "ids"},
                               {"used", orNull(gauge.used.ifKnown())},
                               {"quality", qualityName(gauge.used.quality())},
                               {"why_unknown", orNull(gauge.used.reason())},
                               {"limit", orNull(gauge.limit)},
                               {"used_per_second", orNull(gauge.growth.perSecond.ifKnown())},
                               {"runs_out_at", end ? QJsonValue(formatIso(*end)) : QJsonValue()}});
    }
    return all;
}

} // namespace qs
