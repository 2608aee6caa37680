#pragma once

#include "models/stores/round.h"

#include <map>

namespace qs {

/// Vital statements that share one batch, which is cheaper than one each. One that the server refuses gets a batch of
/// its own, and so costs only its own answer.
class StatementGroup
{
public:
    /// Adds those that have no answer in this poll yet. Returns whether all have one.
    bool offer(Round& round, const std::map<QString, Statement>& statements);

    /// Has no rows if it was not asked.
    const Answer& operator[](const QString& name) const;
    /// Asks for it again in this poll.
    void retry(const QString& name) { m_answers.erase(name); }
    /// When the latest batch ran.
    Instant readAt() const { return m_readAt; }

private:
    void add(Round& round, const std::map<QString, Statement>& statements);

    int m_poll = -1;
    Instant m_readAt;
    std::map<QString, Answer> m_answers;
    QSet<QString> m_refused;
};

} // namespace qs
