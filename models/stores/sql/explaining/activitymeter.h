#pragma once

#include "models/figures/activity.h"
#include "models/figures/serverstats.h"
#include "models/stores/sql/queuetable.h"

#include <QRegularExpression>
#include <QSet>

namespace qs {

/// Adds up samples of the sessions into what they spend their time on.
class ActivityMeter
{
public:
    void follow(const std::vector<QueueTable>& tables);
    /// Unless the list is whole, it has only the busy ones.
    void add(const std::vector<Session>& sessions, bool isWhole, Instant at);
    /// What has been added since the last call.
    SessionActivity take();
    /// Empty if no session but our own was seen in a statement with that statementKey.
    std::optional<SessionWork> seenAs(const QString& key) const;

private:
    struct Known {
        QString table;
        /// Its name, its schema's, or the call that fetches from it.
        QRegularExpression mention;
        QRegularExpression fetchCall;
    };
    struct Seen {
        Client client;
        QSet<int> pids;
        Instant lastAt;
    };

    SessionWork classified(const QString& statement);
    void noteClients(const std::vector<Session>& sessions, Instant at);

    std::vector<Known> m_tables;
    QHash<QString, SessionWork> m_statements;
    QHash<QString, QString> m_statementsByKey;
    std::map<QString, Seen> m_clients;
    /// By client, statement and wait. Their sessions are sums as yet.
    std::map<QStringList, SessionWork> m_work;
    QHash<int, Instant> m_blockingSince;
    int m_samples = 0;
};

} // namespace qs
