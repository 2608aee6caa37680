#include "models/stores/sqlite/sqlitesession.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"

#include <QScopeGuard>

namespace qs {

bool SqliteSession::isOutOfTime() const
{
    return steadyNow() > m_deadline || m_stop.stop_requested();
}

void SqliteSession::ping()
{
    if (m_file.hasMoved())
        throw ConnectionError(m_file.path() + " has been deleted or replaced");
}

std::vector<Reply> SqliteSession::run(const std::vector<Batch>& batches)
{
    ping();
    countRoundTrip();
    m_hasTriedCopy = false;
    const auto close = qScopeGuard([&] { m_connection.reset(); });
    std::vector<Reply> replies;
    for (const Batch& batch : batches) {
        const Seconds began = steadyNow();
        Reply reply{.serverTime = epochSeconds(clockNow())};
        for (const Statement& statement : batch.statements) {
            const bool hasFailed = !reply.answers.empty() && reply.answers.back().error;
            reply.answers.push_back(hasFailed ? reply.answers.back() : runOne(statement.sql));
        }
        const Seconds took = steadyNow() - began;
        const bool onlyWaited =
            !reply.answers.empty() && reply.answers.back().error && reply.answers.back().error->isLockTimeout();
        reply.cost = onlyWaited ? 1ms : took;
        replies.push_back(answered(std::move(reply), took));
    }
    return replies;
}

Answer SqliteSession::runOne(const QString& sql)
{
    using State = SqliteFile::State;
    const Seconds began = steadyNow();
    m_deadline = began + longestRead;
    bool wasSpoiled = false;
    for (;; sleepUnlessStopped(m_stop, 200us)) {
        const State state = m_file.state();
        if (wasSpoiled && steadyNow() > began + 10ms && !state.usesLog && state.bytes <= SqliteFile::largestCopy &&
            !std::exchange(m_hasTriedCopy, true)) {
            m_deadline = steadyNow() + longestRead;
            if (auto copy = m_file.copy([this] { return isOutOfTime(); })) {
                m_connection = std::make_unique<SqliteConnection>(m_file, std::move(*copy));
                m_deadline = steadyNow() + longestRead;
            }
        }
        if (!m_connection && state.kind != State::BeingWritten && state.kind != State::NeedsRollback)
            m_connection = std::make_unique<SqliteConnection>(m_file, state);
        if (m_connection) {
            if (std::optional<Answer> answer = attempt(sql))
                return std::move(*answer);
            m_connection.reset();
            wasSpoiled = wasSpoiled || state.kind == State::AtRest;
        }

        if (wasSpoiled && isOutOfTime()) {
            return {.error = SqlError("the file is written too often to read it without a lock; a write-ahead log "
                                      "(PRAGMA journal_mode = WAL) would allow it",
                                      ErrorKind::Cancelled)};
        }
        if (wasSpoiled || (steadyNow() < began + 200ms && !isOutOfTime()))
            continue;
        if (state.kind == State::NeedsRollback)
            throw ConnectionError(m_file.path() + ": a writer died in a commit. The next program that opens the file "
                                                  "for writing will roll that back");
        return {.error = SqlError("database is locked", ErrorKind::Locked)};
    }
}

std::optional<Answer> SqliteSession::attempt(const QString& sql)
{
    Seconds nextLook = steadyNow() + 2ms;
    const auto stops = [&] {
        if (steadyNow() < nextLook)
            return false;
        nextLook = steadyNow() + 2ms;
        return isOutOfTime() || !m_connection->isConsistent();
    };
    try {
        Answer answer = m_connection->run(sql, stops);
        if (m_connection->isConsistent() && !(answer.error && answer.error->isLockTimeout()))
            return answer;
    } catch (const ConnectionError&) {
        // A page that is half written, or a log that has just been closed, looks like a broken file.
        if (m_file.state() == m_connection->state())
            throw;
    }
    return std::nullopt;
}

} // namespace qs
