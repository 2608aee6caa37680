#include "models/actions/mysqlrun.h"

#include "models/sample/clock.h"
#include "models/sample/format.h"

#include <QCryptographicHash>

namespace qs {

std::jthread killQueryOnCancel(const Endpoint& endpoint, SqlLink& link, const std::stop_token& cancel)
{
    return std::jthread([endpoint, cancel, id = link.value("SELECT connection_id()")](const std::stop_token& finished) {
        while (!cancel.stop_requested() && sleepUnlessStopped(finished, 50ms)) {
        }
        try {
            if (!finished.stop_requested())
                linkTo(endpoint, SqlLink::Write)->query("KILL QUERY " + id);
        } catch (const Error&) {
            return; // the statement runs to its end, and the run stops after it
        }
    });
}

void takeMySqlTurn(SqlLink& link)
{
    // A lock's name has at most 64 characters, and MySQL 9.6 has no md5().
    const QByteArray digest =
        QCryptographicHash::hash(link.value("SELECT database()").toUtf8(), QCryptographicHash::Md5);
    if (link.value(say("SELECT get_lock('queuescope %1', 2)", digest.toHex())) != u"1")
        throw Error("Another action is already running on this database.");
}

} // namespace qs
