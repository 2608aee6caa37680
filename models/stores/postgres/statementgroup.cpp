#include "models/stores/postgres/statementgroup.h"

namespace qs {

bool StatementGroup::offer(Round& round, const std::map<QString, Statement>& statements)
{
    if (std::exchange(m_poll, round.poll) != round.poll)
        m_answers.clear();
    const size_t before = round.requests.size();
    std::map<QString, Statement> shared;
    for (const auto& entry : statements) {
        if (m_answers.contains(entry.first))
            continue;
        if (m_refused.contains(entry.first))
            add(round, {entry});
        else
            shared.insert(entry);
    }
    if (!shared.empty())
        add(round, shared);
    return round.requests.size() == before;
}

void StatementGroup::add(Round& round, const std::map<QString, Statement>& statements)
{
    Batch batch{.readsStatistics = true};
    QStringList names;
    for (const auto& [name, statement] : statements) {
        names << name;
        batch.statements.push_back(statement);
    }
    const auto take = [this, names](const Reply& reply) {
        m_readAt = reply.at;
        for (qsizetype i = 0; i < names.size(); ++i) {
            if (!(m_answers[names[i]] = reply.answers[i]).error) {
                m_refused.remove(names[i]);
                continue;
            }
            // Those behind it did not run. Each gets its own batch, in case several are refused.
            for (const QString& name : names.mid(i))
                m_refused << name;
            break;
        }
    };
    round.requests.push_back({.purpose = Purpose::Vital, .prepare = [batch] { return batch; }, .take = take});
}

const Answer& StatementGroup::operator[](const QString& name) const
{
    static const Answer none;
    const auto found = m_answers.find(name);
    return found == m_answers.end() ? none : found->second;
}

} // namespace qs
