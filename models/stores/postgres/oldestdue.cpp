#include "models/stores/postgres/oldestdue.h"

#include "models/sample/format.h"
#include "models/stores/postgres/indexshape.h"

#include <QRegularExpression>

namespace qs {

QString oldestDueStatement(const QueueTable& table, const WaitingKind& kind)
{
    const IndexKeys order = parseKeys(table.layout[Part::FetchOrder]);
    for (size_t position = 0; position < std::min<size_t>(order.size(), 2); ++position) {
        const QString key = order[position].column;
        const auto match =
            QRegularExpression(
                say(R"(^\(*(?:%1|(?<later>greatest)\((?:\w+, *)*%1(?:, *\w+)*\))\)*(?<zone> AT TIME ZONE 'UTC')?\)?$)",
                    QRegularExpression::escape(key)),
                QRegularExpression::CaseInsensitiveOption)
                .match(kind.dueAt);
        if (!match.hasMatch() || order[position].descending)
            continue;

        SqlPieces pieces = rowPieces(table);
        const bool descending = order.front().descending;
        pieces.insert({{"where", kind.where},
                       {"key", key},
                       {"due_at", say("(%1)::timestamptz", kind.dueAt)},
                       {"lead", order.front().column},
                       {"direction", descending ? "DESC" : "ASC"},
                       {"beyond", descending ? "<" : ">"},
                       {"in_lane", position == 0 ? "true" : order.front().column + " = qs_lane"}});
        // is_due is the form that an index can test, so jobs due later are skipped without a visit to the table.
        const auto dueBefore = [&](const QString& time) {
            QString test = say("%1 < %2%3", key, time, match.captured("zone"));
            if (match.hasCaptured("later"))
                test += say(" AND (%1) AND %2 < %3",
                            QString(kind.isDue).replace("now()", say("(%1 - interval '1 us')", time)), pieces["due_at"],
                            time);
            return test;
        };
        pieces.insert({{"due_before_now", dueBefore("now()")},
                       {"due_before_last", dueBefore("qs_due")},
                       {"lanes", position == 0 ? "SELECT 1 AS qs_lane" : sqlFile("postgres/lanes", pieces)}});
        return sqlFile("postgres/oldest_due", pieces);
    }
    return {};
}

} // namespace qs
