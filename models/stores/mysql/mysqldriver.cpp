#include "models/stores/mysql/mysqldriver.h"

#include "models/stores/mysql/mysqlactions.h"
#include "models/stores/mysql/mysqlreader.h"
#include "models/stores/mysql/mysqlsession.h"
#include "models/stores/sql/search/sqljobfinder.h"

namespace qs {

Driver mySqlDriver()
{
    return {.id = "mysql",
            .name = "MySQL",
            .showsSessions = true,
            .connect = [](const Place& place, const std::stop_token& stop) -> std::unique_ptr<StoreSession> {
                return std::make_unique<MySqlSession>(std::get<Endpoint>(place), stop);
            },
            .reader = [](const Place& place, const ReadSetup& setup) -> std::unique_ptr<SourceReader> {
                return std::make_unique<MySqlReader>(std::get<Endpoint>(place), setup);
            },
            .jobFinder = sqlJobFinder<Dialect::MySql>,
            .connectForAction = connectToMySqlForAction,
            .actions = mySqlActions};
}

} // namespace qs
