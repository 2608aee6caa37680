#include "models/stores/sql/undo/servercopy.h"

#include "models/stores/sql/sqllink.h"

namespace qs {

ServerCopy ServerCopy::read(SqlLink& link, const QString& address)
{
    ServerCopy copy{.instance = link.queryFile("server_instance").at(0).at(0), .address = address};
    try {
        copy.lineage = link.queryFile("server_lineage").at(0).at(0);
    } catch (const SqlError&) {
        copy.lineage.clear(); // a managed server may refuse its WAL functions
    }
    return copy;
}

} // namespace qs
