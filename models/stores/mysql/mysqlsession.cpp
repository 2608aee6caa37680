#include "models/stores/mysql/mysqlsession.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

namespace qs {

MySqlSession::MySqlSession(const Endpoint& endpoint, std::stop_token stop) : m_connection(endpoint, std::move(stop))
{
    // The lock tells an upgrade that this connection is no worker; MySQL has no application_name.
    m_connection
        .run(say("SELECT get_lock(concat('queuescope watcher ', connection_id()), 0); "
                 "SET SESSION TRANSACTION READ ONLY; SET SESSION %1",
                 m_connection.isMariaDb() ? "max_statement_time = 1.5" : "max_execution_time = 1500"))
        .back()
        .get();
}

std::vector<Reply> MySqlSession::run(const std::vector<Batch>& batches)
{
    std::vector<Reply> replies;
    while (replies.size() < batches.size())
        runUntilFailure(std::span(batches).subspan(replies.size()), replies);
    return replies;
}

void MySqlSession::runUntilFailure(std::span<const Batch> batches, std::vector<Reply>& replies)
{
    const QString clock = "SELECT " + epochNowSql(Dialect::MySql);
    QStringList script{clock};
    for (const Batch& batch : batches) {
        for (const Statement& statement : batch.statements)
            script << statement.sql;
        script << clock;
    }
    // The line break ends any comment.
    const std::vector<Answer> answers = m_connection.run(script.join("\n;"));
    countRoundTrip();

    const auto answerAt = [&](size_t place) -> const Answer& { return answers[std::min(place, answers.size() - 1)]; };
    const auto timeAt = [&](size_t place) { return answerAt(place).texts().value(0).toDouble(); };
    const double ended = answers.back().error ? 0 : timeAt(answers.size() - 1);
    size_t place = 0;
    for (const Batch& batch : batches) {
        const size_t opening = place++;
        Reply reply;
        while (reply.answers.size() < batch.statements.size())
            reply.answers.push_back(answerAt(place++));
        if (const auto& error = answerAt(place).error) {
            reply.cost = error->isCancelled() ? statementTimeLimit : 1ms;
            return replies.push_back(answered(std::move(reply), 0s));
        }
        reply.serverTime = timeAt(opening);
        reply.cost = Seconds(std::max(timeAt(place) - reply.serverTime, 0.0)) + 50us;
        const Seconds beganAgo(std::max(ended - reply.serverTime, 0.0));
        replies.push_back(answered(std::move(reply), beganAgo));
    }
}

} // namespace qs
