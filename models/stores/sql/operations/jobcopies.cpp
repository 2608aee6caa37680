#include "models/stores/sql/operations/jobcopies.h"

#include "models/jobs/jsontext.h"
#include "models/stores/sql/operations/payloadwriter.h"
#include "models/stores/sql/undo/savedrows.h"
#include "models/stores/sql/undo/undolog.h"

#include <QUuid>

namespace qs {

/// With the library's own fields as a new job has them.
static QString renewedPayload(QString payload, const QStringList& renews, const QString& newId)
{
    if (renews.isEmpty() || !whyNotJson(payload).isEmpty())
        return payload;
    for (const QString& renewal : renews) {
        const FieldPath path = renewal.section('=', 0, 0).trimmed().split('.');
        if (!jsonValueAt(payload, path).isNull())
            payload = withJsonValue(payload, path, fillSql(renewal.section('=', 1).trimmed(), {{"new_id", newId}}));
    }
    return payload;
}

QString copyStatement(const JobRows& rows, const QString& job, const QString& newId)
{
    const OperationSql& operation = rows.operation();
    const JobSql& sql = operation.sql;
    QHash<QString, QString> given;
    for (const QString& column : operation.description.copies)
        given[column] = quoteIdentifier(sql.dialect(), column);
    for (const QString& set : operation.description.sets)
        given[set.section('=', 0, 0).trimmed()] = operation.bound(set.section('=', 1).trimmed(), {{"new_id", newId}});
    // One list serves every version of a library, so the table may lack some.
    QStringList columns;
    QStringList values;
    for (const QString& column : rows.tableColumns()) {
        if (given.contains(column)) {
            columns << quoteIdentifier(sql.dialect(), column);
            values << given[column];
        }
    }
    const SqlPart& id = sql.table().layout.jobs.id;
    return sqlFile(dialectName(sql.dialect()) + "/copy_job",
                   {{"table", sql.table().reference},
                    {"columns", columns.join(", ")},
                    {"values", values.join(", ")},
                    {"job", job},
                    {"id", sql.id()},
                    {"copy_id", given.value(id ? id.text : "id", "LAST_INSERT_ID()")}})
        .trimmed();
}

QHash<QString, QString> copyJobs(const JobContext& context, JobRows& rows, const JobChunk& batch,
                                 const QString& condition, const std::vector<FieldEdit>& edits)
{
    const OperationSql& operation = rows.operation();
    const JobSql& sql = operation.sql;
    QHash<QString, QString> originals;
    QHash<QString, QString> newIds;
    for (const QString& id : rows.idsWhere(batch.queue, batch.ids, condition)) {
        const QString newId = QUuid::createUuid().toString(QUuid::WithoutBraces);
        const QString copy =
            context.link.value(copyStatement(rows, sql.among(batch.queue, {id}), sql.literals({newId})));
        if (!copy.isEmpty()) {
            originals[copy] = id;
            newIds[copy] = newId;
        }
    }
    const QStringList copies = originals.keys();
    if (copies.isEmpty())
        return originals;
    if (const QStringList& renews = operation.description.renews; !renews.isEmpty() || !edits.empty()) {
        changePayloads(context, rows, batch.queue, copies, [&](const QString& copy, const QString& payload) {
            const QString renewed = renewedPayload(payload, renews, newIds[copy]);
            return edits.empty() ? renewed : editedPayloadOf(sql, originals[copy], renewed, edits);
        });
    }
    context.execute(operation.filled(operation.description.statements, batch.queue, copies));
    return originals;
}

QStringList removingCopies(const JobRows& rows, const QString& queue, const QStringList& ids)
{
    const OperationSql deletion(rows.operation().sql.jobs(), JobOperation::Delete);
    const OperationDescription& description = deletion.description;
    return deletion.filled(description.whyUnavailable.isEmpty() ? description.statements
                                                                : QStringList{sqlFile("jobs/remove_copies")},
                           queue, ids);
}

QSet<QString> jobsCopiedBy(const UndoRecord& record)
{
    QSet<QString> keys;
    const JobFates fates(UndoLog::read(record));
    if (fates.byBatch.empty())
        return keys;
    SavedRows saved(record.rowsPath(), QIODevice::ReadOnly);
    for (const auto& [offset, ofBatch] : fates.byBatch) {
        const SavedBatch batch = saved.at(offset);
        for (size_t place = 0; place < ofBatch.size(); ++place) {
            const SavedJob& copy = batch.jobs.at(place);
            if (ofBatch[place] != JobFate::Untouched) {
                keys << JobSelection::keyOf(batch.table, batch.queue, copy.before.id)
                     << JobSelection::keyOf(batch.table, batch.queue, copy.madeId);
            }
        }
    }
    return keys;
}

} // namespace qs
