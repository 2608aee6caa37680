#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeConnections(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (!sample.health().sessions.isKnown() || !sample.server.isKnown())
        return {.allUnknown = true,
                .whyUnknown = sample.server.isKnown() ? sample.health().sessions.reason() : sample.server.reason()};
    int used = 1; // our own
    std::map<QString, int> byUser;
    for (const Session& session : sample.health().sessions.value()) {
        const bool hiddenClient =
            session.backendType.isEmpty() && !session.database.isEmpty() && !session.user.isEmpty();
        if (session.backendType == u"client backend" || hiddenClient) {
            ++used;
            ++byUser[session.application.isEmpty() ? session.user : say("%1 as %2", session.application, session.user)];
        }
    }
    const Subject subject{"connections"};
    const int slotCount = sample.server->connectionSlots;
    const auto level = input.level(subject, 100.0 * used / std::max(slotCount, 1));
    if (!level)
        return {};

    std::vector<std::pair<QString, int>> ranked(byUser.begin(), byUser.end());
    std::stable_sort(ranked.begin(), ranked.end(), [](auto& a, auto& b) { return a.second > b.second; });
    QStringList top;
    for (size_t i = 0; i < std::min<size_t>(ranked.size(), 5); ++i)
        top << say("%1: %2", ranked[i].first, ranked[i].second);
    return {{{.subject = subject,
              .severity = *level,
              .summary = say("%1 of %2 connections are in use (%3)", used, slotCount, top.value(0)),
              .cause = "When they run out, a worker that restarts or grows its pool cannot connect.",
              .nextStep = say("Make the largest pool smaller%1, or put a pooler in front of the server.",
                              ranked.empty() ? QString() : say(" (%1)", ranked.front().first)),
              .evidence = {{"used", used}, {"limit", slotCount}, {"top_users", top}},
              .sql = evidenceSql("connections", input, subject)}}};
}

Rule connectionsExhaustedRule()
{
    return {.id = "connections-exhausted",
            .defaults = {LimitUnit::Number, {.warning = 85, .critical = 97, .hold = 4s}},
            .measure = "percent of connections",
            .judge = judgeConnections,
            .scope = RuleScope::ServerStatistics,
            .check = {"The server has free connections."}};
}

} // namespace qs
