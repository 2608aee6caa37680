#pragma once

#include "models/stores/action.h"
#include "models/stores/sql/sqllink.h"
#include "models/stores/sql/undo/servercopy.h"

namespace qs {

class SqlActionConnection : public ActionConnection
{
public:
    using ActionConnection::ActionConnection;

    /// To read, within the limits of watching.
    virtual StoreSession& session() = 0;
    /// It writes only if the setup says that the action will.
    SqlLink& link() { return *m_link; }
    /// Refuses a plan for a queue table whose library's schema is newer than Queuescope knows.
    virtual void requireKnownSchema(const QString& /*table*/, Plan&) {}
    ServerCopy serverCopy() { return ServerCopy::read(link(), setup.route->address()); }

protected:
    std::unique_ptr<SqlLink> m_link;
};

} // namespace qs
