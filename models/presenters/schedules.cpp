#include "models/presenters/schedules.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

Table scheduleTable(const Sample& sample)
{
    Table table{{"State", "Schedule", "Next run"}, {}, "No schedules"};
    for (const TableStats& stats : sample.tables) {
        for (const Schedule& schedule : stats.schema.valueOr({}).boringnode.value_or(BoringnodeState()).schedules) {
            const Seconds in = schedule.nextRunIn.value_or(0s);
            const QString next =
                !schedule.nextRunIn ? "none" : say(in < 0s ? "%1 ago" : "in %1", formatDuration(std::chrono::abs(in)));
            table.rows.push_back({stats.name + '/' + schedule.id,
                                  {schedule.paused        ? Cell(Health::Info, "paused")
                                   : schedule.isOverdue() ? Cell(Health::Warning, "overdue")
                                                          : Cell(Health::Healthy, "active"),
                                   schedule.id, next + (schedule.zoneUnknown ? ", if it was written in UTC" : "")}});
        }
    }
    return table;
}

QJsonValue schedulesJson(const TableStats& table)
{
    const auto boringnode = table.schema.valueOr({}).boringnode;
    if (!boringnode)
        return {};
    QJsonArray all;
    for (const Schedule& schedule : boringnode->schedules) {
        const auto next = schedule.zoneUnknown ? std::nullopt : schedule.nextRunIn;
        all << QJsonObject{{"id", schedule.id},
                           {"paused", schedule.paused},
                           {"overdue", schedule.isOverdue()},
                           {"next_run_in_seconds", next ? Fact({}, *next).json : QJsonValue()}};
    }
    return all;
}

} // namespace qs
