#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

/// The pids from a session to the one that waits for nobody. A prepared transaction is pid 0.
std::vector<int> blockingChain(const Sample& sample, int pid)
{
    std::vector<int> chain{pid};
    for (const Session* at = sample.session(pid); at && !at->blockedBy.empty(); at = sample.session(chain.back())) {
        if (std::find(chain.begin(), chain.end(), at->blockedBy.front()) != chain.end())
            break;
        chain.push_back(at->blockedBy.front());
    }
    return chain;
}

struct Blockage {
    std::vector<int> longestChain;
    QSet<int> waiters;
    Seconds longestWait{};
    QStringList tables;
    /// Otherwise the lock may be on anything that a statement about those tables touches.
    bool isOnTable = false;
};

std::map<int, Blockage> blockagesByRoot(const Sample& sample, Seconds least)
{
    std::map<int, Blockage> found;
    const auto add = [&](int pid, const TableStats& table) -> Blockage& {
        const auto chain = blockingChain(sample, pid);
        Blockage& blockage = found[chain.back()];
        if (chain.size() > blockage.longestChain.size())
            blockage.longestChain = chain;
        if (!blockage.tables.contains(table.name))
            blockage.tables << table.name;
        return blockage;
    };
    // They have a rule of their own, and ending the session ahead of them would not help.
    const std::vector<int> committing = sample.health().notifyLock.valueOr({}).waiters;
    for (const TableStats& table : sample.tables) {
        for (const int pid : table.lockHolders)
            add(pid, table).isOnTable = true;
        for (const int pid : table.sessionPids) {
            const Session& session = *sample.session(pid);
            // A concurrent index build waits for transactions by design, and holds no worker up.
            if (session.blockedBy.empty() || session.waitEvent == u"Lock: virtualxid" ||
                session.queryAge.value_or(least) < least ||
                std::find(committing.begin(), committing.end(), pid) != committing.end())
                continue;
            Blockage& blockage = add(pid, table);
            blockage.waiters << pid;
            blockage.longestWait = std::max(blockage.longestWait, session.queryAge.value_or(0s));
        }
    }
    return found;
}

/// MySQL shows who waits to any role with PROCESS, but who holds a metadata lock only in its performance schema.
std::optional<Finding> waitForUnseenHolder(const RuleInput& input, const TableStats& table, Seconds least)
{
    const Sample& sample = input.sample();
    qint64 waiting = 0;
    Seconds longest{};
    for (const int pid : table.sessionPids) {
        const Session& session = *sample.session(pid);
        if (session.waitsForLock() && session.blockedBy.empty() && session.queryAge >= least) {
            ++waiting;
            longest = std::max(longest, session.queryAge.value_or(0s));
        }
    }
    if (waiting == 0 && (!table.isLocked || !table.lockHolders.empty()))
        return std::nullopt;
    QStringList older;
    for (const Session& session : sample.health().sessions.value()) {
        if (session.transactionAge >= longest && !session.waitsForLock())
            older << describeSession(session);
    }
    return Finding{
        .subject = Subject::of(table),
        .severity = input.level({}, longest.count()).value_or(Severity::Warning),
        .summary = say("%1 is locked%2", table.name,
                       waiting > 0 ? say(", with %1 waiting", formatCount(waiting, "session")) : ""),
        .cause = "The holder was not found: that needs the performance schema, with its metadata locks switched "
                 "on, and SELECT on it.",
        .nextStep = older.isEmpty()
                        ? "Look for a session that has run LOCK TABLES, or for a backup or a migration."
                        : say("Look at the transactions that are older than the wait, such as %1.", older.front()),
        .evidence = {{"waiting", waiting}, {"longest_wait", longest}, {"older_transactions", older}},
        .sql = evidenceSql("sessions", input, {})};
}

Outcome judgeLocks(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (!sample.health().sessions.isKnown())
        return {.allUnknown = true, .whyUnknown = sample.health().sessions.reason()};
    Outcome outcome;
    const Seconds least = input.holdTimes.fit(Seconds(input.settings.limits.warning));
    for (const auto& [root, blockage] : blockagesByRoot(sample, least)) {
        const Session* blocker = sample.session(root);
        const auto describe = [&](int pid) {
            const Session* session = sample.session(pid);
            return session ? describeSession(*session) : pid == 0 ? "a prepared transaction" : say("pid %1", pid);
        };
        QStringList chain;
        for (const int pid : blockage.longestChain)
            chain.prepend(describe(pid));
        const qint64 waiting = blockage.waiters.size();
        Finding finding{
            .subject = {root == 0 ? "prepared transaction" : say("pid %1", root)},
            .severity = input.level({}, blockage.longestWait.count()).value_or(Severity::Warning),
            .summary = say(blockage.isOnTable ? "%1 is locked behind %2%3" : "work on %1 is blocked behind %2%3",
                           blockage.tables.join(", "), describe(root),
                           waiting > 0 ? say(", with %1 waiting", formatCount(waiting, "session")) : ""),
            .cause = "That session holds a lock that the others wait for, and itself waits for none.",
            .nextStep =
                root == 0
                    ? "Find the prepared transaction in pg_prepared_xacts, and have its transaction manager commit it "
                      "or roll it back."
                    : say("Have pid %1 finish, or end it. Ending those that wait behind it will not help for long.",
                          root),
            .evidence = {{"chain", chain}, {"waiting", waiting}, {"longest_wait", blockage.longestWait}},
            .sql = evidenceSql("sessions", input, {}),
            .tables = blockage.tables};
        if (blocker)
            finding.addSession(*blocker);
        if (const auto& pids = blockage.longestChain; blocker && isBackupSession(*blocker) && pids.size() > 1) {
            const int next = pids[pids.size() - 2];
            finding.cause = say("That is a backup, which by itself blocks no worker. %1 waits for it to get a stronger "
                                "lock, and everyone else waits behind that.",
                                describe(next));
            finding.nextStep = say("Cancel the statement of pid %1, and run it again when the backup is done.", next);
            finding.actions << say("cancel-query:%1", next);
        } else if (blocker) {
            if (blocker->state == u"active")
                finding.actions << say("cancel-query:%1", root);
            finding.actions << say("terminate-session:%1", root);
        }
        outcome.firing.push_back(finding);
    }
    for (const TableStats& table : sample.tables) {
        if (auto finding = sample.store.namesEveryLockHolder ? std::nullopt : waitForUnseenHolder(input, table, least))
            outcome.firing.push_back(std::move(*finding));
    }
    return doubtedOnStandby(sample, std::move(outcome));
}

} // namespace

Rule lockBlockedRule()
{
    return {.id = "lock-blocked",
            .defaults = {LimitUnit::Duration, {.warning = 2, .critical = 60, .hold = 2s}},
            .measure = "of waiting",
            .linger = 2s,
            .judge = judgeLocks,
            .scope = RuleScope::Server,
            .check = {"No session waits long for a lock on a queue table.", true}};
}

} // namespace qs
