#pragma once

#include "app/demo/pgserver.h"
#include "tests/scorecard/scorecase.h"

namespace qs::test {

/// A stopped cluster for each system and size, built once and copied for each case. A whole cluster, because sessions,
/// the horizon and the NOTIFY queue reach across databases, and a cloned database loses its statistics.
class Clusters
{
public:
    /// They are kept in QUEUESCOPE_SCORECARD_CACHE if that is set, and used again while their rows are young enough.
    explicit Clusters(const std::vector<ScoreCase>& cases);

    /// Starts the server anew on a copy of the case's cluster.
    void restore(const ScoreCase& scoreCase, PgServer& server) const;

private:
    QString pathOf(const ScoreCase& scoreCase) const;

    QTemporaryDir m_temporary;
    QString m_directory;
};

/// On a socket of its own, so that servers that stop and start side by side cannot take each other's port.
PgServer::Setup scorecardServer(const QString& primary = {});

/// Runs a script on a connection that then closes, which makes the server publish its counters.
void runScript(const QString& url, const QString& sql);

} // namespace qs::test
