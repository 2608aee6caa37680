#include "models/rules/workers.h"

namespace qs {

namespace {

QString listBriefly(QStringList names)
{
    constexpr qsizetype most = 4;
    names.removeDuplicates();
    if (names.size() > most)
        return say("%1 and %2 more", names.first(most).join(", "), names.size() - most);
    const QString last = names.takeLast();
    return names.isEmpty() ? last : names.join(", ") + " and " + last;
}

bool hasNoClients(const Sample& sample)
{
    const auto& sessions = sample.health().sessions;
    return sessions.isKnown() && sample.server.isKnown() && !sample.server->isStandby &&
           std::none_of(sessions->begin(), sessions->end(), [](const Session& session) {
               return session.inThisDatabase && !session.isMonitor && session.backendType != u"autovacuum worker";
           });
}

Workforce withoutWorkers(const Sample& sample, const TableStats& table)
{
    if (hasNoClients(sample))
        return {Workforce::Absent, "No worker is connected: the database has no other session."};
    if (table.hasWorkerRegistry)
        return {Workforce::Absent, say("No worker is registered with %1.", table.system)};
    if (!table.consumers.isKnown())
        return {Workforce::Unseen, say("Whether a worker is connected cannot be seen (%1).", table.consumers.reason())};
    return {Workforce::NoneSeen, "No session was seen to fetch from its table."};
}

} // namespace

Workforce workforceOf(const RuleInput& input, const QueueStats& queue)
{
    const TableStats& table = input.tableOf(queue);
    if (!table.consumers.isKnown() || table.consumers->empty())
        return withoutWorkers(input.sample(), table);

    Workforce workforce;
    QStringList serving;
    QStringList fetching;
    QStringList others;
    std::optional<Seconds> lastHeartbeat;
    for (const Consumer& worker : table.consumers.value()) {
        const std::optional<bool> serves = worker.serves(queue.id.name);
        if (worker.heartbeatMissed) {
            if (serves.value_or(true) && worker.sinceHeartbeat)
                lastHeartbeat = std::min(*worker.sinceHeartbeat, lastHeartbeat.value_or(Seconds::max()));
        } else if (!serves.value_or(true)) {
            others << QString(worker.queues).replace(';', ',').remove(' ').split(',');
        } else {
            (serves ? serving : fetching) << worker.name;
            const Seconds silent = worker.sinceFetch.value_or(
                worker.sinceHeartbeat.value_or(worker.origin == Consumer::Registry ? 0s : Seconds::max()));
            workforce.isActive = workforce.isActive || silent < 1min;
        }
    }
    // Sessions do not show which queue they fetch from, so a list of queues says more.
    if (serving.isEmpty() && !others.isEmpty()) {
        workforce.state = Workforce::ServeOthers;
        workforce.otherQueues = listBriefly(others);
        workforce.description = say("The registered workers serve %1.", workforce.otherQueues);
    } else if (!serving.isEmpty() || !fetching.isEmpty()) {
        workforce.state = Workforce::Present;
        workforce.description =
            serving.isEmpty()
                ? say("Workers are connected to its table (%1), but take nothing from this queue.",
                      listBriefly(fetching))
                : say("Workers are registered for it (%1), but take nothing from this queue.", listBriefly(serving));
    } else {
        workforce.state = Workforce::Absent;
    }
    if (workforce.isMissing() && lastHeartbeat)
        workforce.description = say("Its last worker stopped sending heartbeats %1 ago. %2",
                                    formatDuration(*lastHeartbeat), workforce.description)
                                    .trimmed();
    return workforce;
}

} // namespace qs
