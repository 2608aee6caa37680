#pragma once

#include "models/monitor/fleet.h"
#include "models/monitor/sourcemonitor.h"
#include "models/polling/poller.h"

#include <QJsonObject>

namespace qs::test {

/// The real driver, poller, rules and presenters, on a clock that moves 2 s with each poll and on the replies that a
/// real server once gave. A reader that asks anything else loses its connection.
class ReplayedWatch
{
public:
    /// Replays tests/replies/NAME.json; or, given a server, polls that and records the file anew.
    explicit ReplayedWatch(const QString& name, const QString& liveUrl = {});
    ~ReplayedWatch();

    /// Throws an Error if the connection is lost.
    void poll();
    const Fleet& fleet() const { return *m_fleet; }
    SourceMonitor& monitor() const { return *m_monitor; }

private:
    class SteppedClock;
    class Session;

    QString m_path;
    bool m_records;
    /// Its `polls` have each batch's reply under the digest of its statements.
    QJsonObject m_file;
    QJsonObject m_replies;
    int m_polls = 0;
    std::shared_ptr<SteppedClock> m_clock;
    std::unique_ptr<Fleet> m_fleet;
    SourceMonitor* m_monitor = nullptr;
    std::unique_ptr<Poller> m_poller;
};

} // namespace qs::test
