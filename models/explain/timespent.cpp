#include "models/explain/timespent.h"

#include "models/figures/format.h"

namespace qs {

namespace {

constexpr int fewestSamples = 3;

std::optional<StatementCost> costliest(const Sample& sample, const std::function<bool(const StatementCost&)>& counts)
{
    if (!sample.activity.isKnown())
        return std::nullopt;
    const auto found = std::ranges::find_if(sample.activity->statements, counts);
    return found == sample.activity->statements.end() ? std::nullopt : std::optional(*found);
}

std::vector<TimeSpent> byStatement(const Scope& scope, const std::function<bool(const SessionWork&)>& counts)
{
    std::vector<TimeSpent> all;
    const auto find = [&](const SessionWork& work) {
        return std::ranges::find_if(all, [&](const TimeSpent& each) { return each.work.statement == work.statement; });
    };
    for (const SessionWork& work : scope.lately.work) {
        if (!counts(work))
            continue;
        if (const auto same = find(work); same != all.end()) {
            same->work.sessions += work.sessions;
            same->otherwise += work.wait == same->work.wait ? 0 : work.sessions;
            same->work.blocker = same->work.blocker.isEmpty() ? work.blocker : same->work.blocker;
        } else {
            all.push_back({.work = work, .cost = costliest(scope.sample(), [&](const StatementCost& each) {
                                             return each.statement == work.statement;
                                         })});
        }
    }
    for (const SessionWork& work : scope.usual.work) {
        if (const auto same = find(work); same != all.end())
            same->usualSessions += work.sessions;
    }
    std::ranges::stable_sort(all, std::greater(), [](const TimeSpent& each) { return each.work.sessions; });
    return all;
}

/// Where no one statement takes most of the time, one wait may, such as that for the disk or for a standby.
std::optional<TimeSpent> commonWaitOf(const std::vector<TimeSpent>& statements)
{
    QHash<QString, TimeSpent> byWait;
    for (const TimeSpent& each : statements) {
        if (each.share >= 0.5)
            break;
        TimeSpent& sum = byWait[each.work.wait];
        sum.work.wait = each.work.wait;
        sum.work.blocker = sum.work.blocker.isEmpty() ? each.work.blocker : sum.work.blocker;
        sum.work.sessions += each.work.sessions;
        sum.usualSessions += each.usualSessions;
        sum.share += each.share;
    }
    byWait.remove({});
    const auto most = std::max_element(byWait.begin(), byWait.end(),
                                       [](const TimeSpent& a, const TimeSpent& b) { return a.share < b.share; });
    return most != byWait.end() && most->share >= 0.5 ? std::optional(*most) : std::nullopt;
}

} // namespace

QString TimeSpent::doing() const
{
    constexpr qsizetype longest = 110;
    const QString start = work.statement.size() > longest ? work.statement.left(longest) + "…" : work.statement;
    const QString statement = work.statement.isEmpty()             ? "several statements"
                              : work.purpose == SessionWork::Fetch ? say("their fetch `%1`", start)
                                                                   : say("`%1`", start);
    const QString behind = work.blocker.isEmpty() ? QString() : ", behind " + work.blocker;
    if (work.wait.startsWith("idle in"))
        return say("in a transaction that is idle after %1", statement);
    if (work.wait.startsWith("Lock:") || !work.blocker.isEmpty())
        return say("waiting for a lock in %1%2", statement, behind);
    return work.wait.isEmpty() ? "running " + statement : say("in %1 (%2)", statement, work.wait);
}

Observation TimeSpent::observation() const
{
    const char* whose = work.purpose == SessionWork::Enqueue ? "enqueues'" : "workers'";
    QString text = say("%1 of the %2 time is spent %3%4", formatShare(share), whose,
                       otherwise > work.sessions / 10 ? "on one statement, most often " : "", doing());
    if (cost && cost->callTime > cost->usualCallTime * 2)
        text += say(" (%1 a call, after %2)", formatDuration(cost->callTime), formatDuration(cost->usualCallTime));
    else if (cost && !work.wait.startsWith("idle in"))
        text += say(" (%1 a call)", formatDuration(cost->callTime));
    return {Observation::Time, text, share, usualSessions, work.sessions, Observation::Number};
}

QString TimeSpent::nextStep() const
{
    if (!work.blocker.isEmpty())
        return "Have that session commit, or end it. More workers would only wait too.";
    if (work.wait.startsWith("Lock:") || work.wait.startsWith("idle in"))
        return "Shorten those transactions, or spread them over more rows. More workers would only wait too.";
    if (work.statement.isEmpty())
        return "Look at what the server waits for there. More workers would only wait too.";
    return "Look at the plan of that statement, and at the triggers that it fires.";
}

std::function<bool(const SessionWork&)> workersAmong(const SessionActivity& activity, const QString& table, double busy)
{
    QSet<QString> workers;
    for (const Client& client : activity.clients) {
        if (client.isWorker)
            workers << client.name;
    }
    // Handlers may connect under another name than the fetch does. Then they show by being as many as the running jobs.
    QHash<QString, double> sessionsOf;
    for (const SessionWork& work : activity.work)
        sessionsOf[work.client] += work.purpose == SessionWork::Enqueue ? 0 : work.sessions;
    return [=](const SessionWork& work) {
        const double sessions = sessionsOf[work.client];
        const bool matchesJobs = busy >= 2 && sessions >= busy * 0.7 && sessions <= busy * 1.3;
        if (work.purpose != SessionWork::Application)
            return work.table == table &&
                   (work.purpose == SessionWork::Fetch || workers.contains(work.client) || matchesJobs);
        return workers.contains(work.client) || matchesJobs;
    };
}

WorkerTime workerTimeOf(const Scope& scope)
{
    const auto busy = scope.mean(Metric::Running, scope.now, scope.ofTable);
    if (scope.lately.samples < fewestSamples || !busy)
        return {};
    WorkerTime time{byStatement(scope, workersAmong(scope.lately, scope.id.table, *busy))};
    double inDatabase = 0;
    double fetching = 0;
    for (const TimeSpent& each : time.statements)
        (each.work.purpose == SessionWork::Fetch ? fetching : inDatabase) += each.work.sessions;
    const double all = std::max(*busy, inDatabase) + fetching;
    if (all < 0.7)
        return {};
    for (TimeSpent& each : time.statements)
        each.share = each.work.sessions / all;
    if (const auto common = commonWaitOf(time.statements))
        time.statements.insert(time.statements.begin(), *common);
    // Any other client's work might be the handlers'.
    double anyWork = 0;
    for (const SessionWork& work : scope.lately.work)
        anyWork += work.purpose == SessionWork::Enqueue ? 0 : work.sessions;
    if (anyWork - inDatabase - fetching < std::max(all * 0.3, 0.0))
        time.outside = 1 - (inDatabase + fetching) / all;
    return time;
}

std::optional<TimeSpent> enqueueTimeOf(const Scope& scope)
{
    const std::vector<TimeSpent> all = byStatement(scope, [&](const SessionWork& work) {
        return work.purpose == SessionWork::Enqueue && work.table == scope.id.table && !work.wait.startsWith("idle in");
    });
    if (all.empty() || scope.lately.samples < fewestSamples)
        return std::nullopt;
    TimeSpent sum = all.front();
    for (const TimeSpent& each : std::span(all).subspan(1))
        sum.work.sessions += each.work.sessions;
    sum.share = all.front().work.sessions / sum.work.sessions;
    return sum;
}

std::optional<StatementCost> realFetchOf(const Sample& sample, const QString& table)
{
    return costliest(
        sample, [&](const StatementCost& each) { return each.purpose == SessionWork::Fetch && each.table == table; });
}

} // namespace qs
