#include "models/stores/mysql/mysqlactions.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/figures/indexfit.h"
#include "models/stores/mysql/mysqlindex.h"
#include "models/stores/mysql/mysqlkill.h"
#include "models/stores/mysql/mysqllink.h"
#include "models/stores/mysql/mysqlreader.h"
#include "models/stores/mysql/mysqlsession.h"
#include "models/stores/sql/operations/jobactions.h"
#include "models/stores/sql/recurring/runschedule.h"
#include "models/stores/sql/sqlactionconnection.h"

#include <QCryptographicHash>

namespace qs {

namespace {

constexpr QStringView indexBuildKind = u"rebuild-fetch-index";

class MySqlActionConnection : public SqlActionConnection
{
public:
    MySqlActionConnection(const Endpoint& endpoint, ActionSetup given)
        : SqlActionConnection(std::move(given)), m_endpoint(endpoint), m_session(endpoint)
    {
        m_link = setup.willWrite ? mySqlLink(endpoint, true) : readingLink(m_session, Dialect::MySql);
        m_session.setOnAnswer([this] { m_link->keepAlive(); });
    }

    ServerInfo server() override { return describeMySql(m_link->queryFile("server").at(0), m_endpoint); }
    StoreSession& session() override { return m_session; }

    void takeTurn(const std::stop_token& /*cancel*/) override
    {
        // A lock's name has at most 64 characters, and MySQL 9.6 has no md5().
        const QByteArray digest =
            QCryptographicHash::hash(m_link->value("SELECT database()").toUtf8(), QCryptographicHash::Md5);
        if (m_link->value(say("SELECT get_lock('queuescope %1', 2)", digest.toHex())) != u"1")
            throw Error("Another action is already running on this database.");
    }

    struct Survey {
        Sample sample;
        std::vector<QueueTable> tables;
    };
    /// It is read once, until it is forgotten.
    const Survey& survey()
    {
        if (!m_survey) {
            MySqlReader reader(m_endpoint, {setup.config.systems, setup.libraries});
            readToEnd(m_session, [&](Round& round) { reader.prepare(round); });
            m_survey = std::make_unique<Survey>(Survey{reader.sample(clockNow()), reader.tables()});
            m_survey->sample.at = clockNow();
        }
        return *m_survey;
    }
    void forgetSurvey() { m_survey.reset(); }

private:
    Endpoint m_endpoint;
    MySqlSession m_session;
    std::unique_ptr<Survey> m_survey;
};

class MySqlTask : public Task
{
public:
    explicit MySqlTask(MySqlActionConnection& connection) : m_connection(connection), m_link(connection.link()) {}

    QStringList targets(const ActionRequest& request) override
    {
        if (request.id.kind != indexBuildKind)
            return m_connection.setup.blamedTargets(sample(), m_connection.setup.config, request.id.kind);
        QStringList tables;
        for (const TableStats& table : sample().tables) {
            if (lacksFetchIndex(table))
                tables << table.name;
        }
        return tables;
    }

    void plan(Plan& plan) override
    {
        if (plan.request.undo)
            return planMySqlIndexUndo(sample(), plan);
        planTargets(plan, [&](const QString& target) {
            if (plan.request.id.kind != indexBuildKind)
                return planMySqlKill(sample(), target, plan);
            const QueueTable& table = tableNamed(m_connection.survey().tables, target, m_connection.setup.libraries);
            planMySqlIndex(sample(), table, m_link, plan);
        });
    }

    void measureBefore(const Plan& plan) override
    {
        m_plan = plan;
        m_before = measure();
    }

    void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) override
    {
        m_link.stopStatementOn(cancel);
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
        m_connection.forgetSurvey();
        return compared(m_before, measure());
    }

private:
    const Sample& sample() const { return m_connection.survey().sample; }

    void runStep(const Step& step, const std::stop_token& cancel)
    {
        for (const Seconds deadline = steadyNow() + 2min; !cancel.stop_requested(); sleepUnlessStopped(cancel, 3s)) {
            try {
                m_link.query(step.sql);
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
        const ServerHealth& health = sample().health();
        if (!m_plan.sessions.empty() && health.sessions.isKnown()) {
            for (const int pid : m_plan.sessions)
                values.push_back({say("pid %1", pid), sample().session(pid) ? sample().session(pid)->state : "gone"});
            addCount("sessions that wait for a lock",
                     std::ranges::count_if(health.sessions.value(), &Session::waitsForLock));
            addCount("undo history", health.undoHistory->length);
        }
        for (const QueueStats& queue : sample().queues) {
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

    MySqlActionConnection& m_connection;
    SqlLink& m_link;
    Plan m_plan;
    std::vector<Measurement> m_before;
};

} // namespace

std::unique_ptr<ActionConnection> connectToMySqlForAction(const Place& place, ActionSetup setup)
{
    return std::make_unique<MySqlActionConnection>(std::get<Endpoint>(place), std::move(setup));
}

std::vector<Action> mySqlActions()
{
    std::vector<Action> actions = jobActions();
    actions.push_back(runScheduleAction());
    for (const QString& kind : QStringList{"cancel-query", "terminate-session", indexBuildKind.toString()}) {
        actions.push_back({.kind = kind,
                           .isExclusive = kind == indexBuildKind,
                           .isListedWithoutSteps = true,
                           .start = startsTask<MySqlTask, MySqlActionConnection>()});
    }
    return actions;
}

} // namespace qs
