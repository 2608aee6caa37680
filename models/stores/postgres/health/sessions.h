#pragma once

#include "models/figures/serverstats.h"
#include "models/stores/batch.h"

namespace qs {

/// Lists the server's sessions with as much as its version and this role's privileges allow.
struct SessionList {
    int serverVersion = 0;
    /// Functions that the role may not run.
    QStringList denied;

    bool countsSubtransactions() const;
    Statement statement() const;
    QString blockersSql() const
    {
        return denied.contains("pg_blocking_pids") ? "NULL::int[]" : "pg_blocking_pids(a.pid)";
    }
    static std::vector<Session> fromRows(const DbRows& rows);
};

} // namespace qs
