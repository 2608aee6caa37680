#pragma once

#include "models/stores/sql/queuetable.h"

#include <QRegularExpression>

#include <map>

namespace qs {

/// Works out who consumes a table from the statements that sessions last ran.
/// Sessions with the same application name and address count as one process.
class ConsumerTracker
{
public:
    /// Fills the table's consumers and sessions.
    void update(const QueueTable& table, const Sample& sample, TableStats& stats);
    void observe(const std::vector<Session>& sessions, Instant now);

    /// An enqueue overwrites a session's last statement, so such a listener needs a closer look before it is blamed.
    bool hasSilentListener(Instant now) const;

private:
    struct Process {
        Instant firstSeen;
        std::optional<Instant> fetchedAt;
        std::optional<Instant> enqueuedAt;
        int fetchSightings = 0;
        /// Everyone's sightings up to its own last.
        int allSightingsThen = 0;
        int connections = 0;
        bool listens = false;
    };

    void note(Process& process, const Session& session, Instant now);

    QRegularExpression m_mention;
    QRegularExpression m_fetchCall;
    QString m_channel;
    int m_allSightings = 0;
    std::map<QString, Process> m_processes;
};

} // namespace qs
