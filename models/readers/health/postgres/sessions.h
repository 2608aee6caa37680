#pragma once

#include "models/db/batch.h"
#include "models/sample/serverstats.h"

namespace qs {

/// Lists the server's sessions with as much as its version and this role's privileges allow.
struct SessionList {
    int serverVersion = 0;
    /// Functions that the role may not run.
    QStringList denied;

    bool countsSubtransactions() const;
    Statement statement() const;
    static std::vector<Session> fromRows(const DbRows& rows);
};

} // namespace qs
