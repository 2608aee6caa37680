#include "models/stores/postgres/counting/rowpieces.h"

#include "models/figures/format.h"

namespace qs {

namespace {

QString dueExpression(const WaitingKind& kind)
{
    if (kind.dueAt.isEmpty())
        return "'-infinity'::timestamptz";
    // A job that workers would take is ready even if its producer's clock ran ahead.
    return say("CASE WHEN %1 IS NULL THEN '-infinity' WHEN %2 THEN least(%1, now()) ELSE %1 END",
               kind.dueAt + "::timestamptz", kind.isDue);
}

QString dueOfAnyKind(const Layout& layout)
{
    QString due = "CASE";
    for (const WaitingKind& kind : layout.waitingKinds())
        due += say(" WHEN %1 THEN %2", kind.where, dueExpression(kind));
    return due + " END";
}

QString readyCondition(const Layout& layout)
{
    QStringList kinds;
    for (const WaitingKind& kind : layout.waitingKinds())
        kinds << say("(%1) AND %2", kind.where, kind.isDue);
    return "(" + kinds.join(" OR ") + ")";
}

} // namespace

SqlPieces rowPieces(const QueueTable& table)
{
    const JobColumns& jobs = table.layout.jobs;
    const QString queue = jobs.queue.orElse("''");
    return {{"table", table.name},
            {"schema", table.schema},
            {"alias", quoteIdentifier(table.bareName)},
            {"queue", queue},
            {"in_queue", jobs.queue ? queue + "::text = qs_queue" : "true"},
            {"ready", readyCondition(table.layout)},
            {"due", dueOfAnyKind(table.layout)},
            {"running", jobs.running.orElse("false")},
            {"failed", jobs.failed.orElse("false")},
            {"started_at", jobs.startedAt.orElse("NULL")},
            {"finished_at", jobs.finishedAt.orElse("NULL")},
            {"id", jobs.id.orElse(table.columns.contains("id") ? "id" : "ctid")},
            {"group", jobs.group.orElse("NULL")},
            {"subgroup", jobs.subgroup.orElse("NULL")},
            {"error", jobs.error.orElse("NULL")}};
}

QString waitingCondition(const Layout& layout)
{
    QStringList kinds;
    for (const WaitingKind& kind : layout.waitingKinds())
        kinds << kind.where;
    return "(" + kinds.join(" OR ") + ")";
}

QString timestampAt(double epoch)
{
    return say("to_timestamp(%1)", QString::number(epoch, 'f', 6));
}

} // namespace qs
