#include "models/actions/runlist.h"

#include "models/figures/format.h"
#include "models/stores/sql/undo/undolog.h"

#include <QJsonObject>

namespace qs {

namespace {

QString runState(const UndoRecord& record)
{
    return !record.whyNoUndo.isEmpty() ? "no-undo"
           : record.isUndone           ? "undone"
           : record.isFinished         ? "done"
                                       : "unfinished";
}

/// Empty where there is no log to count from.
std::optional<JobFates> fatesOfRun(const UndoRecord& record)
{
    if (!record.whyNoUndo.isEmpty() || record.format < UndoRecord::newestFormat)
        return std::nullopt;
    return JobFates(UndoLog::read(record));
}

constexpr std::pair<JobFate, const char*> listedFates[]{
    {JobFate::Changed, "changed"}, {JobFate::Restored, "restored"}, {JobFate::Unsettled, "unsettled"}};

} // namespace

QString runsAsText(const UndoStore& store)
{
    QString text;
    for (const UndoRecord& record : store.records()) {
        QStringList facts{runState(record).replace('-', ' ')};
        const std::optional<JobFates> fates = fatesOfRun(record);
        for (const auto& [fate, name] : listedFates) {
            if (fates && fates->count(fate) > 0)
                facts << say("%1 %2", formatCount(fates->count(fate)), name);
        }
        text += say("%1  %2  %3\n    %4\n", record.runs.value(0), formatDate(record.at), facts.join(", "),
                    oneLine(record.summary));
    }
    return text.isEmpty() ? "No operation on jobs has run on this server from here in the last 7 days.\n" : text;
}

QJsonArray runsAsJson(const UndoStore& store)
{
    QJsonArray runs;
    for (const UndoRecord& record : store.records()) {
        QJsonObject json{{"id", record.runs.value(0)},
                         {"at", formatIso(record.at)},
                         {"operation", jobOperationName(record.operation)},
                         {"summary", record.summary},
                         {"state", runState(record)}};
        const std::optional<JobFates> fates = fatesOfRun(record);
        for (const auto& [fate, name] : listedFates)
            json[name] = fates ? QJsonValue(fates->count(fate)) : QJsonValue();
        runs << json;
    }
    return runs;
}

} // namespace qs
