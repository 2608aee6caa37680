#include "models/actions/mysqlbackend.h"

#include "models/actions/actionbackend.h"
#include "models/actions/journal.h"
#include "models/actions/mysqlrun.h"
#include "models/db/mysqlsession.h"
#include "models/libraries/libraries.h"
#include "models/polling/poller.h"
#include "models/readers/sqlreader.h"
#include "models/rules/fetchindex.h"
#include "models/sample/format.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr QStringView indexBuildKind = u"rebuild-fetch-index";

class MySqlBackend : public ActionBackend
{
public:
    MySqlBackend(const Endpoint& endpoint, const Config& config, bool willWrite)
        : m_endpoint(endpoint), m_config(config), m_session(endpoint),
          m_link(linkTo(endpoint, willWrite ? SqlLink::Write : SqlLink::Watch))
    {
    }

    ServerInfo server() override { return describeSqlStore(m_link->queryFile("server").at(0), m_endpoint); }
    void takeTurn(const std::stop_token& /*cancel*/) override { takeMySqlTurn(*m_link); }

    std::vector<ActionId> candidates() override
    {
        survey();
        std::vector<ActionId> ids;
        for (const Action& action : allActions()) {
            for (const QString& target : action.runsOnMySql ? targetsOf({{action.kind}}) : QStringList())
                ids.push_back({action.kind, target});
        }
        return ids;
    }

    void plan(Plan& plan) override
    {
        survey();
        const ActionRequest& request = plan.request;
        if (request.undo)
            return planUndo(plan);
        QStringList summaries;
        for (const QString& target :
             request.id.target.isEmpty() ? targetsOf(request) : QStringList{request.id.target}) {
            request.id.kind == indexBuildKind ? planIndex(target, plan) : planKill(target, plan);
            summaries << plan.summary;
        }
        plan.summary = summaries.isEmpty() ? plan.summary : summaries.join("; ");
    }

    void measureBefore(const Plan& plan) override
    {
        m_plan = plan;
        m_before = measure();
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        const std::jthread canceller = killQueryOnCancel(m_endpoint, *m_link, cancel);
        const std::vector<Step> steps = plan.pendingSteps();
        for (int done = 0; done < std::ssize(steps); ++done) {
            sink({done, static_cast<int>(steps.size()), steps[done].title});
            runStep(steps[done], cancel);
        }
    }

    std::vector<Measurement> proof() override
    {
        // InnoDB renews its list of transactions at most ten times a second, and purges about once a second.
        sleepUnlessStopped({}, 1s);
        survey();
        std::vector<Measurement> proof = m_before;
        const std::vector<Measurement> after = measure();
        for (Measurement& each : proof) {
            const auto same = std::ranges::find(after, each.what, &Measurement::what);
            each.after = same == after.end() ? "unknown" : same->before;
            each.afterValue = same == after.end() ? std::nullopt : same->beforeValue;
        }
        return proof;
    }

private:
    void survey()
    {
        m_reader = std::make_unique<SqlReader>(m_endpoint, m_config.systems, libraryReaderFor);
        readToEnd(m_session, [this](Round& round) { m_reader->prepare(round); });
        m_sample = m_reader->sample(clockNow());
        m_sample.at = clockNow();
    }

    QStringList targetsOf(const ActionRequest& request) const
    {
        if (request.id.kind != indexBuildKind)
            return targetsBlamedIn(m_sample, m_config, request.id.kind);
        QStringList tables;
        for (const TableStats& table : m_sample.tables) {
            if (lacksFetchIndex(table))
                tables << table.name;
        }
        return tables;
    }

    void planKill(const QString& target, Plan& plan) const
    {
        const bool terminates = plan.request.id.kind == u"terminate-session";
        const int pid = target.toInt();
        if (pid <= 0)
            throw Error(say("%1 is not a session's id.", target));
        if (const auto& sessions = m_sample.health().sessions; !sessions.isKnown())
            throw Error(say("The sessions cannot be seen: %1.", sessions.reason()));
        const Session* session = m_sample.session(pid);
        plan.summary = say(terminates ? "End the session of %1" : "Cancel the query of %1",
                           session ? describeSession(*session) : "pid " + target);
        plan.locks = "None.";
        plan.reversal = Reversal::Irreversible;
        if (!session)
            return plan.pass(say("pid %1 is gone.", pid));
        const bool isIdle = session->state != u"active";
        if (session->backendType != u"client backend")
            plan.refuse(say("pid %1 is the server's %2, not a client.", pid, session->backendType));
        else if (!terminates && isIdle && session->transactionAge)
            plan.refuse("It is running no query, so a cancel would leave its transaction open. Use terminate-session.");
        plan.pass(say("It is %1's session from %2. Ending another user's needs CONNECTION_ADMIN.", session->user,
                      session->address));
        if (session->transactionAge)
            plan.warn("What it has written will be rolled back, and its locks last until that is done.");
        // A restart gives the id to another client, whose address then makes this a step that nobody has confirmed.
        static const QRegularExpression notOfAnAddress(R"([^\w.:-])");
        plan.steps.push_back({.title = plan.summary,
                              .sql = say("KILL %1 %2 /* from %3 */", terminates ? "CONNECTION" : "QUERY", pid,
                                         QString(session->address).remove(notOfAnAddress)),
                              .done = !terminates && isIdle});
        plan.sessions.push_back(pid);
    }

    void planIndex(const QString& target, Plan& plan) const
    {
        const QueueTable& table = m_reader->table(target);
        const TableStats& stats = *m_sample.table(target);
        const auto wanted = wantedOnMySql(table);
        if (!wanted)
            throw Error(say("It is not known which index the fetch of %1 needs.", target));
        if (!stats.indexes.isKnown())
            throw Error(say("The indexes of %1 cannot be seen: %2.", target,
                            stats.isLocked ? stats.error : stats.indexes.reason()));
        // The library's own name lets its migration find the work done.
        QString name = fillSql(table.layout.fetch.indexName.text, {{"partition", table.bareName}});
        if (name.isEmpty() || name.size() > 64 ||
            std::ranges::count(stats.indexes.value(), name, &IndexStats::name) > 0)
            name = table.bareName.left(47) + "_queuescope_fetch";
        QStringList keys;
        for (const IndexKey& key : wanted->keys)
            keys << m_link->identifier(key.column) + (key.descending ? " DESC" : "");
        const auto online = [&](const QString& change) {
            return say("ALTER TABLE %1 %2, ALGORITHM=INPLACE, LOCK=NONE", table.reference, change);
        };
        plan.summary = say("Build the fetch index of %1", target);
        plan.steps.push_back({.title = "Build " + name,
                              .sql = online(say("ADD INDEX %1 (%2)", m_link->identifier(name), keys.join(", "))),
                              .done = !lacksFetchIndex(stats)});
        if (!plan.steps.back().done)
            plan.undoSteps.push_back({.title = "Drop " + name,
                                      .sql = online("DROP INDEX " + m_link->identifier(name)),
                                      .builds = name,
                                      .table = target});
        const TextRows size = m_link->queryFile("job_table_size", {{"table", m_link->literal(target)}, {"id", "''"}});
        const qint64 rows = size.empty() ? 0 : size.front().at(1).toLongLong();
        plan.expectedTime += Seconds(static_cast<double>(rows) / 200'000);
        plan.diskBytes += rows * 40;
        noteOnlineChange(target, plan);
    }

    void planUndo(Plan& plan) const
    {
        const ActionId& id = plan.request.id;
        plan.summary = "Undo " + id.toString();
        bool hasRun = false;
        for (const JournalEntry& entry : Journal().read(m_sample.server.valueOr({}).identity)) {
            for (const Step& step :
                 ActionId::parse(entry.action).kind == id.kind ? entry.undoSteps : std::vector<Step>()) {
                if (!id.target.isEmpty() && id.target != step.table)
                    continue;
                hasRun = true;
                const TableStats* stats = m_sample.table(step.table);
                if (!stats || !stats->indexes.isKnown())
                    throw Error(say("The indexes of %1 cannot be seen.", step.table));
                if (std::ranges::count(stats->indexes.value(), step.builds, &IndexStats::name) > 0 &&
                    std::ranges::count(plan.steps, step.sql, &Step::sql) == 0) {
                    plan.steps.push_back(step);
                    noteOnlineChange(step.table, plan);
                }
            }
        }
        if (!hasRun)
            plan.refuse(say("The journal has no run of %1 on this database that can be undone.", id.kind));
    }

    void noteOnlineChange(const QString& table, Plan& plan) const
    {
        plan.tables << table;
        plan.reversal = Reversal::Undoable;
        plan.locks = "A metadata lock as it starts and as it ends. Workers can wait up to 1 s for each; after that it "
                     "gives up and tries again.";
        for (const Session& session : m_sample.health().sessions.valueOr({})) {
            if (session.transactionAge > 5s)
                plan.warn(say("It cannot start while %1 has the table in its transaction.", describeSession(session)));
        }
        plan.pass("The server refuses it unless it can be done while workers go on writing.");
    }

    void runStep(const Step& step, const std::stop_token& cancel)
    {
        for (const Seconds deadline = steadyNow() + 2min; !cancel.stop_requested(); sleepUnlessStopped(cancel, 3s)) {
            try {
                m_link->query(step.sql);
                return;
            } catch (const SqlError& error) {
                if (!cancel.stop_requested() && (!error.isLockTimeout() || steadyNow() > deadline))
                    throw Error(error.message() + '.');
            }
        }
        throw Cancellation();
    }

    /// Each value is in `before`.
    std::vector<Measurement> measure() const
    {
        std::vector<Measurement> values;
        const auto addCount = [&](const QString& what, qint64 count) {
            values.push_back({what, formatCount(count), {}, static_cast<double>(count)});
        };
        const ServerHealth& health = m_sample.health();
        if (!m_plan.sessions.empty() && health.sessions.isKnown()) {
            for (const int pid : m_plan.sessions)
                values.push_back({say("pid %1", pid), m_sample.session(pid) ? m_sample.session(pid)->state : "gone"});
            addCount("sessions that wait for a lock",
                     std::ranges::count_if(health.sessions.value(), &Session::waitsForLock));
            addCount("undo history", health.undoHistory->length);
        }
        for (const QueueStats& queue : m_sample.queues) {
            if (!m_plan.tables.contains(queue.id.table) || !queue.fetch.isKnown())
                continue;
            const FetchCost& fetch = queue.fetch.value();
            const QString what = "fetch of " + queue.id.name;
            values.push_back({what + ": plan", fetch.plan});
            values.push_back({what + ": time",
                              (fetch.timedOut ? "over " : "") + formatDuration(fetch.time),
                              {},
                              fetch.time.count()});
            if (!fetch.timedOut)
                addCount(what + ": rows read", fetch.rowsRead);
        }
        return values;
    }

    Endpoint m_endpoint;
    const Config& m_config;
    MySqlSession m_session;
    std::unique_ptr<SqlLink> m_link;
    std::unique_ptr<SqlReader> m_reader;
    Sample m_sample;
    Plan m_plan;
    std::vector<Measurement> m_before;
};

} // namespace

std::unique_ptr<ActionBackend> openMySqlBackend(const Place& place, const Config& config, bool willWrite)
{
    return std::make_unique<MySqlBackend>(std::get<Endpoint>(place), config, willWrite);
}

} // namespace qs
