#pragma once

#include "models/stores/sql/operations/jobtask.h"

namespace qs {

/// The UPDATE that gives one job a payload. Both arguments are SQL. Throws an Error if the description has no way to.
QString payloadUpdate(const JobRows& rows, const QString& payload, const QString& job);

/// Like editedPayload(), for a job of this table. The Error is a sentence that names the job.
QString editedPayloadOf(const JobSql& sql, const QString& id, const QString& payload,
                        const std::vector<FieldEdit>& edits);

/// Gives a job's new payload from its id and its stored one.
using PayloadChange = std::function<QString(const QString& id, const QString& payload)>;
/// For jobs that the open transaction has locked or made.
void changePayloads(const JobContext& context, const JobRows& rows, const QString& queue, const QStringList& ids,
                    const PayloadChange& change);

} // namespace qs
