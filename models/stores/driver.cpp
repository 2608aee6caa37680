#include "models/stores/driver.h"

#include "models/stores/mysql/mysqldialect.h"
#include "models/stores/mysql/mysqldriver.h"
#include "models/stores/postgres/pgdialect.h"
#include "models/stores/postgres/pgdriver.h"
#include "models/stores/redis/redisdriver.h"
#include "models/stores/sqlite/sqlitedialect.h"
#include "models/stores/sqlite/sqlitedriver.h"

namespace qs {

const std::vector<Driver>& allDrivers()
{
    // The first, and then in the order of Endpoint::Kind.
    static const std::vector<Driver> drivers{postgresDriver(), mySqlDriver(), sqliteDriver(), redisDriver()};
    return drivers;
}

const Driver& driverOf(const Place& place)
{
    const auto* endpoint = std::get_if<Endpoint>(&place);
    if (endpoint && endpoint->kind == Endpoint::Serve)
        throw Error(needsOwnConnection);
    return allDrivers().at(endpoint ? endpoint->kind + 1 : 0);
}

const SqlDialect& sqlOf(Dialect dialect)
{
    static const std::array dialects{&postgresDialect(), &mySqlDialect(), &sqliteDialect()};
    return *dialects.at(static_cast<size_t>(dialect));
}

} // namespace qs
