#include "models/stores/sql/operations/payloadwriter.h"

#include "models/figures/format.h"
#include "models/jobs/payloadfields.h"

namespace qs {

QString payloadUpdate(const JobRows& rows, const QString& payload, const QString& job)
{
    const QueueTable& table = rows.operation().sql.table();
    const QString& column = table.layout.jobs.payload.text;
    const auto isIt = [&](const QString& name) {
        return column.compare(name, Qt::CaseInsensitive) == 0 || column == quoteIdentifier(table.dialect, name);
    };
    const SqlPart& assignment = table.layout.listing.setPayload;
    if (!assignment && std::ranges::none_of(rows.tableColumns(), isIt)) {
        throw Error(
            say("The description of %1 names no column as the payload and has no set_payload, so it cannot be edited.",
                table.system));
    }
    return sqlFile("jobs/set_payload", {{"table", table.reference},
                                        {"assignment", assignment ? fillSql(assignment.text, {{"payload", payload}})
                                                                  : say("%1 = %2", column, payload)},
                                        {"job", job}})
        .trimmed();
}

QString editedPayloadOf(const JobSql& sql, const QString& id, const QString& payload,
                        const std::vector<FieldEdit>& edits)
{
    try {
        QString edited = editedPayload(payload, edits, argumentPaths(sql.table().layout.listing.arguments.text));
        // Such a store's text can hold any bytes, and those that are not UTF-8 were replaced as it was read.
        if (sqlOf(sql.dialect()).readsLiterals && edited.contains(QChar::ReplacementCharacter))
            throw Error("its payload may have bytes that are not UTF-8, which would be lost");
        return edited;
    } catch (const Error& error) {
        throw Error(say("Job %1 cannot be edited: %2.", id, error.message()));
    }
}

void changePayloads(const JobContext& context, const JobRows& rows, const QString& queue, const QStringList& ids,
                    const PayloadChange& change)
{
    const JobSql& sql = rows.operation().sql;
    QStringList statements;
    for (const QStringList& row : context.link.query(sqlFile("jobs/payloads", {{"id", sql.id()},
                                                                               {"payload", sql.asText(sql.payload())},
                                                                               {"table", sql.table().reference},
                                                                               {"jobs", sql.among(queue, ids)}}))) {
        if (const QString payload = change(row.at(0), row.at(1)); payload != row.at(1))
            statements << payloadUpdate(rows, sql.literals({payload}), sql.among(queue, {row.at(0)}));
    }
    context.execute(statements);
}

} // namespace qs
