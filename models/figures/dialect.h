#pragma once

#include <QStringList>

namespace qs {

/// The kinds of SQL store.
enum class Dialect { Postgres, MySql, Sqlite };

/// In the enum's order, as descriptions and the folders of sql/ spell them.
inline const QStringList dialectNames{"postgres", "mysql", "sqlite"};

inline QString dialectName(Dialect dialect)
{
    return dialectNames[static_cast<int>(dialect)];
}

} // namespace qs
