#pragma once

#include "models/figures/reading.h"

#include <vector>

namespace qs {

/// Sessions of one client that were seen doing the same thing.
struct SessionWork {
    /// What the statement does to a queue table.
    enum Purpose { Application, Fetch, Enqueue, Bookkeeping };

    /// Its application name, or else its role.
    QString client;
    /// Without literals.
    QString statement;
    Purpose purpose = Application;
    /// The queue table, unless the statement is the application's own.
    QString table;
    /// The server's wait event, or the state of a transaction that is idle. Empty while it runs.
    QString wait;
    /// The session at the root of the wait, in words; empty if it is one like these.
    QString blocker;
    /// The mean number in a sample.
    double sessions = 0;
    /// Of the oldest statement.
    Seconds longest{};
};

/// The sessions that share an application name, a role and an address.
struct Client {
    QString name;
    int connections = 0;
    /// It has been seen to fetch jobs.
    bool isWorker = false;
    /// How often all its connections have been replaced, since it was first seen.
    int restarts = 0;
};

/// What one statement costs, by the server's own statistics.
struct StatementCost {
    /// Without literals.
    QString statement;
    SessionWork::Purpose purpose = SessionWork::Application;
    QString table;
    double callsPerSecond = 0;
    Seconds callTime{};
    /// The lowest that its mean since the statistics' reset has been seen at.
    Seconds usualCallTime{};
};

/// What the database's sessions did since the poll before, without our own.
struct SessionActivity {
    int samples = 0;
    /// The busiest first.
    std::vector<SessionWork> work;
    /// One that has gone stays for a while, with no connections.
    std::vector<Client> clients;
    /// Those that took the most time lately. Empty where the server keeps no such statistics.
    std::vector<StatementCost> statements;
};

/// Something that was set, granted, built or dropped while we watched.
struct ServerChange {
    /// It happened between these two readings.
    Instant after;
    Instant at;
    /// Without its schema; empty for a setting or a role.
    QString table;
    /// The setting, index or column.
    QString name;
    /// As a clause: "index orders_idx of orders was dropped".
    QString text;
};

struct TableScans {
    QString table;
    double rowsPerSecond = 0;
};

/// The server around the queues.
struct Surroundings {
    /// Of the last hour.
    std::vector<ServerChange> changes;
    /// The setting that forbids writing, if one does.
    QString readOnlyBy;
    /// The application's tables that are read whole the most.
    std::vector<TableScans> scans;
    Rate rollbacks;
    Rate deadlocks;
};

} // namespace qs
