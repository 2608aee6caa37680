#include "models/actions/mysqlrun.h"

#include "models/figures/format.h"

#include <QCryptographicHash>

namespace qs {

void takeMySqlTurn(SqlLink& link)
{
    // A lock's name has at most 64 characters, and MySQL 9.6 has no md5().
    const QByteArray digest =
        QCryptographicHash::hash(link.value("SELECT database()").toUtf8(), QCryptographicHash::Md5);
    if (link.value(say("SELECT get_lock('queuescope %1', 2)", digest.toHex())) != u"1")
        throw Error("Another action is already running on this database.");
}

} // namespace qs
