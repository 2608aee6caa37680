#include "models/explain/changes.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// A deploy takes its workers away for a moment.
constexpr Seconds longestRestart = 15s;

bool mentions(const QString& clue, const QString& name)
{
    const QString word = QRegularExpression::escape(name).replace('_', "[_ ]");
    return !name.isEmpty() &&
           clue.contains(QRegularExpression(say(R"(\b%1\b)", word), QRegularExpression::CaseInsensitiveOption));
}

Observation changed(const QString& text)
{
    return {Observation::Changed, text};
}

void addServerChanges(WhatChanged& found, const Scope& scope, const QString& clue)
{
    const Surroundings around = scope.sample().surroundings.valueOr({});
    if (!around.readOnlyBy.isEmpty()) {
        found.causes.push_back(changed(say("the database is read-only, since %1 is on", around.readOnlyBy)));
        found.nextStep = "Switch it off if this is the primary. If it is not, point the application at the primary.";
    }
    const Instant onset = scope.onset.value_or(scope.now.to);
    for (const ServerChange& change : std::vector(around.changes.rbegin(), around.changes.rend())) {
        const bool cameBefore = change.after <= onset + 5s;
        const bool isNamed = mentions(clue, change.name) || mentions(clue, change.table);
        const Observation observation = changed(say("%1 at %2", change.text, formatClock(change.at)));
        if (cameBefore && isNamed && change.at >= onset - 15min)
            found.related.push_back(observation);
        else if (cameBefore && scope.onset && change.at >= onset - 20s)
            found.coincident.push_back(observation);
    }
    for (const TableScans& scans : around.scans) {
        if (mentions(clue, scans.table))
            found.related.push_back(
                {Observation::Changed,
                 say("scans read %1 rows of %2 each second", formatNumber(scans.rowsPerSecond), scans.table),
                 {},
                 {},
                 scans.rowsPerSecond});
    }
    if (around.deadlocks.ifKnown() > 0)
        found.related.push_back({Observation::Changed,
                                 say("deadlocks come at %1", formatReading(around.deadlocks)),
                                 {},
                                 {},
                                 around.deadlocks.value()});
}

void addClientChanges(WhatChanged& found, const Scope& scope)
{
    const auto connections = [](const SessionActivity& activity, const QString& name) {
        const auto client = std::ranges::find(activity.clients, name, &Client::name);
        return client == activity.clients.end() ? 0 : client->connections;
    };
    QStringList gone;
    for (const Client& client : scope.lately.clients) {
        if (client.isWorker && client.connections == 0 && connections(scope.usual, client.name) > 0)
            gone << client.name;
    }
    const auto restarting = restartingWorkerOf(scope.history);
    if (restarting)
        found.causes.push_back(*restarting);
    else if (!gone.isEmpty() && scope.lastedFor() >= longestRestart)
        found.causes.push_back(
            changed(say("%1, which took jobs before, has no connection left", gone.mid(0, 3).join(" and "))));
    if (found.nextStep.isEmpty())
        found.nextStep = "Look at why that process ended, or cannot connect, and start it again.";

    // Sessions that have been at one thing since it began can hold a pooler's connections, which no lock shows.
    for (const SessionWork& work : scope.lately.work) {
        const bool isNamedAlready = std::ranges::any_of(
            scope.lately.work, [&](const SessionWork& each) { return each.blocker.contains(work.client); });
        // A worker that waits for its turn at a lock looks the same.
        const bool isWorker = std::ranges::any_of(
            scope.lately.clients, [&](const Client& each) { return each.isWorker && each.name == work.client; });
        const bool isIdle = work.wait.startsWith("idle in") && !(isWorker && work.sessions < 2);
        const bool isBystander = connections(scope.usual, work.client) == 0 && work.sessions >= 2;
        if (!scope.onset || isNamedAlready || !(isIdle || isBystander) || work.longest <= 5s ||
            std::chrono::abs(work.longest - scope.lastedFor()) >= 10s)
            continue;
        const QString sessions = formatCount(qRound64(work.sessions), "session");
        found.coincident.push_back({Observation::Changed,
                                    isIdle ? say("%1 left %2 idle in a transaction", work.client, sessions)
                                           : say("%1 started a long statement in %2", work.client, sessions),
                                    {},
                                    {},
                                    work.sessions});
    }
}

} // namespace

std::optional<Observation> restartingWorkerOf(const History& history)
{
    constexpr int often = 3;
    const Instant now = history.latest().at;
    const Instant from = std::max(now - 2min, history.startedAt());
    const SessionActivity earlier = history.activity().over({from - 10min, from});
    for (const Client& client : history.activity().over({from, now}).clients) {
        const auto then = std::ranges::find(earlier.clients, client.name, &Client::name);
        const int restarts = client.restarts - (then == earlier.clients.end() ? 0 : then->restarts);
        if (client.isWorker && restarts >= often)
            return Observation{
                Observation::Changed,
                say("%1 has restarted %2 times in %3", client.name, restarts, formatDuration(now - from)),
                {},
                {},
                restarts};
    }
    return std::nullopt;
}

WhatChanged changesOf(const Scope& scope, const QString& clue)
{
    WhatChanged found;
    addServerChanges(found, scope, clue);
    addClientChanges(found, scope);
    return found;
}

} // namespace qs
