#include "models/stores/sql/readers/portablerows.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

namespace qs {

SqlPieces portableRowPieces(const QueueTable& table)
{
    const JobColumns& jobs = table.layout.jobs;
    const QString now = table.placeholders()["now"];
    const auto age = [&](const SqlPart& time) {
        return time ? secondsBetweenSql(table.dialect, time.orElse({}), now) : "NULL";
    };
    const auto text = [&](const SqlPart& part, int longest = 200) {
        return asTextSql(table.dialect, part.orElse("NULL"), longest);
    };
    const QString attempts = say("coalesce(%1 + 0, 0)", jobs.attempts.orElse("0"));
    return {{"table", table.reference},
            {"queue", say("coalesce(%1, '')", jobs.queue.orElse("''"))},
            {"id", text(jobs.id || !table.columns.contains("id") ? jobs.id : SqlPart{"id"})},
            {"kind", text(jobs.kind)},
            {"error", text(jobs.error)},
            {"worker", text(jobs.worker)},
            {"unclaimable", text(jobs.unclaimable)},
            {"stuck_advice", text(jobs.stuckAdvice, 1000)},
            {"attempts", attempts},
            {"retrying", jobs.retrying.orElse(say("(%1 > 0)", attempts))},
            {"unended", jobs.unended.orElse("NULL")},
            {"worker_is_gone", jobs.workerIsGone.orElse("false")},
            {"failed", jobs.failed.orElse("false")},
            {"since_created", age(jobs.createdAt)},
            {"since_due", age(jobs.dueAt)},
            {"since_start", age(jobs.startedAt)},
            {"since_end", age(jobs.finishedAt)},
            {"overdue", age(jobs.stuckAt)}};
}

} // namespace qs
