#include "models/stores/mysql/mysqllink.h"

#include "models/figures/clock.h"
#include "models/stores/mysql/mysqlconnection.h"
#include "models/text/sqltext.h"

#include <QUuid>

namespace qs {

namespace {

class MySqlLink : public SqlLink
{
public:
    explicit MySqlLink(const Endpoint& endpoint) : m_connection(endpoint) {}

    Dialect dialect() const override { return Dialect::MySql; }
    TextRows query(const QString& sql) override
    {
        return textsOf(m_connection.run(sql, [this] { whileWaiting(); }).back().get());
    }

private:
    virtual void whileWaiting() {}

    MySqlConnection m_connection;
};

class MySqlActionLink : public MySqlLink
{
public:
    explicit MySqlActionLink(const Endpoint& endpoint) : MySqlLink(endpoint), m_endpoint(endpoint)
    {
        MySqlActionLink::query(sqlFile("mysql/action_session", m_name));
    }

    TextRows query(const QString& sql) override
    {
        m_lastWord = steadyNow();
        m_isLost = false;
        return MySqlLink::query(sql);
    }

    void keepAlive() override
    {
        if (steadyNow() > m_lastWord + 1s)
            query("DO 0");
    }

    void stopStatementOn(const std::stop_token& cancel) override { m_cancel = cancel; }

private:
    /// A statement may take any time, so a second connection asks whether it is still running.
    void whileWaiting() override
    {
        const bool stops = m_cancel.stop_requested();
        if (!stops && steadyNow() < m_lastWord + 3s)
            return;
        // By now an answer that was on its way would have come.
        if (m_isLost)
            throw ConnectionError("timed out: no answer from " + m_endpoint.url.host());
        m_cancel = {};
        try {
            MySqlConnection other(m_endpoint);
            const Answer running = other.run(sqlFile("mysql/running_action", m_name)).back();
            m_isLost = !running.error && running.rows.empty();
            if (stops && !running.rows.empty())
                other.run("KILL QUERY " + running.rows.front().text("id"));
        } catch (const LoginRefused&) {
            m_isLost = false; // it is there, with no connection to spare
        }
        m_lastWord = steadyNow();
    }

    Endpoint m_endpoint;
    SqlPieces m_name{{"name", literal("queuescope action " + QUuid::createUuid().toString(QUuid::Id128))}};
    std::stop_token m_cancel;
    Seconds m_lastWord{};
    bool m_isLost = false;
};

} // namespace

std::unique_ptr<SqlLink> mySqlLink(const Endpoint& endpoint, bool isOfAction)
{
    if (isOfAction)
        return std::make_unique<MySqlActionLink>(endpoint);
    return std::make_unique<MySqlLink>(endpoint);
}

} // namespace qs
