#pragma once

#include "models/stores/postgres/health/horizon.h"
#include "models/stores/postgres/health/sessions.h"
#include "models/stores/postgres/health/standbytracker.h"
#include "models/stores/postgres/statementgroup.h"
#include "models/stores/ratemeter.h"

namespace qs {

/// The server's autovacuum settings, where a table has none of its own. A cap of -1 is none.
struct VacuumDefaults {
    double base = 0;
    double scale = 0;
    double cap = -1;
};

/// Reads what concerns the whole server: its settings, sessions, subtransactions and xmin horizon. It takes no table
/// lock, so a locked table cannot hide its own blocker.
class ServerReader
{
public:
    /// The address stands in for the cluster's identifier where the server denies that.
    ServerReader(int version, QString address) : m_sessions{version}, m_cluster(std::move(address)) {}

    /// Returns whether this poll's answers are in. The change counters share its transaction, since before
    /// PostgreSQL 15 each transaction that looks at any counter reads them all from a file.
    bool prepare(Round& round, const Statement& changeCounters);
    const Answer& changeCounters() const { return m_answers["change_counters"]; }
    /// The server's part of the latest poll.
    const Sample& sample() const { return m_sample; }

    /// Moves whenever the server's counters start again.
    int epoch() const { return m_epoch; }
    /// Moves whenever anything may have been committed.
    qint64 commits() const { return m_commits; }
    bool sawCommits() const { return m_sawCommits; }
    int version() const { return m_sessions.serverVersion; }
    const QString& databaseOid() const { return m_databaseOid; }
    const VacuumDefaults& vacuumDefaults() const { return m_vacuumDefaults; }
    bool canCountOwnReads() const { return m_sessions.denied.filter("_xact_").isEmpty(); }

    /// An overflow of subtransactions is suspected, and is often briefer than a poll.
    bool huntsOverflow() const { return m_huntsOverflow; }
    /// For a look between polls: the sessions in full while it hunts, and otherwise only who does what.
    Query<std::vector<Session>> sessionSampleQuery(bool withIdle);

private:
    void understand(Instant at);
    void understandServer(Instant at);
    void understandStandby(Instant at);
    void understandTraffic(Instant at);
    void understandSubtransactions(Instant at);
    /// For a server that does not count them: a lower bound, if an overflow was seen lately.
    std::optional<Count> boundOfSubtransactions(Instant at);

    struct Meters {
        RateMeter recentIds;
        RateMeter recentAccesses;
        RateMeter accesses{0s};
        RateMeter diskReads{0s};
    };

    SessionList m_sessions;
    QString m_cluster;
    StatementGroup m_answers;
    int m_readInPoll = -1;
    Sample m_sample;

    QString m_databaseOid;
    VacuumDefaults m_vacuumDefaults;
    QString m_countersEpoch;
    int m_epoch = 0;
    QString m_snapshot;
    qint64 m_commits = 0;
    bool m_sawCommits = true;
    Meters m_meters;
    HorizonTracker m_horizon;
    StandbyTracker m_standby;
    bool m_huntsOverflow = false;
    bool m_readsOpenIds = false;
    Count m_deepestByIds;
    std::vector<Session> m_glimpsedOverflow;
};

} // namespace qs
