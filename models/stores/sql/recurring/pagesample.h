#pragma once

#include "models/text/sqltext.h"

namespace qs {

/// {bytes} and {deleted} of the tables in an oid[] expression, and the {percent} of them that is about this many pages.
inline SqlPieces pageSamplePieces(const QString& partitions, int pages)
{
    const auto sumOf = [&](const QString& function) {
        return sqlFile("postgres/sum_of_partitions", {{"function", function}, {"partitions", partitions}});
    };
    const QString percent =
        sqlFile("postgres/sample_percent", {{"pages", QString::number(pages)}, {"heap", sumOf("pg_relation_size")}});
    return {{"percent", percent},
            {"bytes", sumOf("pg_total_relation_size")},
            {"deleted", sumOf("pg_stat_get_tuples_deleted")}};
}

} // namespace qs
