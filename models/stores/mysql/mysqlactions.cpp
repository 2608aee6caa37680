#include "models/stores/mysql/mysqlactions.h"

#include "models/actions/actionbackend.h"
#include "models/actions/mysqlrun.h"
#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/polling/poller.h"
#include "models/rules/fetchindex.h"
#include "models/stores/mysql/mysqlindex.h"
#include "models/stores/mysql/mysqlkill.h"
#include "models/stores/mysql/mysqlsession.h"
#include "models/stores/sql/sqlreader.h"

namespace qs {

namespace {

constexpr QStringView indexBuildKind = u"rebuild-fetch-index";

class MySqlBackend : public ActionBackend
{
public:
    MySqlBackend(const Endpoint& endpoint, const Config& config, bool willWrite)
        : m_endpoint(endpoint), m_config(config), m_session(endpoint),
          m_link(linkTo(endpoint, willWrite ? SqlLink::Act : SqlLink::Watch))
    {
        m_session.setOnAnswer([this] { m_link->keepAlive(); });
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
            return planMySqlIndexUndo(m_sample, plan);
        QStringList summaries;
        for (const QString& target :
             request.id.target.isEmpty() ? targetsOf(request) : QStringList{request.id.target}) {
            if (request.id.kind == indexBuildKind)
                planMySqlIndex(m_sample, m_reader->table(target), *m_link, plan);
            else
                planMySqlKill(m_sample, target, plan);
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
        m_link->stopStatementOn(cancel);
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
