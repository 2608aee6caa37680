#include "models/stores/postgres/actions/sessionprobe.h"

namespace qs {

int serverPidOf(PgConnection& connection, Seconds patience)
{
    return connection.execute({"SELECT pg_catalog.pg_backend_pid() AS pid"}, patience).at(0).text("pid").toInt();
}

SessionProbe SessionProbe::of(PgConnection& connection, const ConnectionSpec& spec)
{
    const int pid = serverPidOf(connection);
    if (pid == connection.backendPid())
        return {Direct};

    constexpr int overtakesThatProve = 10;
    // An idle pool hands one client the same session every time, so only a second client shows that it is shared.
    bool isShared = false;
    const auto lookAgain = [&] { isShared = isShared || serverPidOf(connection) != pid; };
    int answersWhileOtherWaits = 0;
    try {
        std::stop_source enough;
        PgConnection other(spec, "queuescope", enough.get_token());
        // A pooler serves its clients in turn. If ours is served again and again while the other waits, the pool is
        // full and our session is kept for us.
        other.setWhileWaiting([&] {
            lookAgain();
            if (++answersWhileOtherWaits == overtakesThatProve)
                enough.request_stop();
        });
        // Two each, or a pool that rotates two sessions would seem to give each client one.
        for (int turn = 0; turn < 8 && !isShared; ++turn) {
            answersWhileOtherWaits = 0;
            if (turn % 4 >= 2)
                lookAgain();
            else if (serverPidOf(other, 30s) == pid)
                isShared = true;
        }
    } catch (const Error& error) {
        if (!isShared && answersWhileOtherWaits < overtakesThatProve)
            return {Unknown, error.message()};
    }
    return {isShared ? Shared : Reserved};
}

} // namespace qs
