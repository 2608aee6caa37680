#include "models/stores/sql/operations/jobrows.h"

#include "models/figures/format.h"
#include "models/files/files.h"

#include <span>

namespace qs {

QStringList idsOf(const std::vector<JobImage>& jobs)
{
    QStringList ids;
    for (const JobImage& job : jobs)
        ids << job.id;
    return ids;
}

JobRows::JobRows(SqlLink& link, const OperationSql& operation, const ImageColumns& saved)
    : m_link(link), m_operation(operation),
      m_table(describe(operation.sql.table().reference, operation.sql.table().bareName))
{
    const QueueTable& table = operation.sql.table();
    m_tableColumns = m_table.columns;
    const auto& changed = operation.description.changedColumns;
    // The payload can be large, so it is watched only where an undo would replace it or remove a copy.
    const QString payload = table.layout.jobs.payload.text;
    const bool isEdited = changed && !changed->contains(payload) && !saved.empty() && saved.front().contains(payload);
    m_watched = m_table.digestReaders;
    if (m_table.columns.contains(payload) && !isEdited && operation.description.operation != JobOperation::Clone)
        m_watched.removeAt(m_table.columns.indexOf(payload));
    const QString id = table.layout.jobs.id ? table.layout.jobs.id.text : "id";
    m_reusesIds = !m_table.reusedKey.isEmpty() && (id == m_table.reusedKey || id == link.identifier(m_table.reusedKey));
    // A later description may set other columns, and have more parts, than the one that saved the rows.
    if (changed) {
        for (qsizetype i = m_table.columns.size() - 1; i >= 0; --i) {
            if (!(saved.empty() ? *changed : saved.front()).contains(m_table.columns[i])) {
                m_table.columns.removeAt(i);
                m_table.readers.removeAt(i);
            }
        }
    }
    for (const JobPart& part : operation.sql.jobs().parts) {
        if (m_parts.size() + 1 != saved.size())
            m_parts.push_back(describe(table.schema + '.' + link.identifier(part.table), part.table));
    }
    if (!saved.empty() && columns() != saved)
        throw Error(say("The columns of %1 have changed since, so its saved rows no longer fit.", table.reference));
}

JobRows::StoredTable JobRows::describe(const QString& reference, const QString& bareName)
{
    const SqlPieces names{{"reference", m_link.literal(reference)}, {"name", m_link.literal(bareName)}};
    StoredTable table{reference};
    for (const QStringList& row : m_link.queryFile("stored_columns", names)) {
        table.columns << row.at(0);
        table.readers << row.at(1);
        table.digestReaders << row.last();
    }
    if (table.columns.isEmpty())
        throw Error(say("The table %1 was not found.", reference));
    const QStringList traits = m_link.queryFile("table_traits", names).at(0);
    if (traits.at(0) != u"1")
        throw Error(
            say("The table %1 has no transactions, so a batch could be left half done, or take a job from under "
                "a worker.",
                reference));
    table.reusedKey = traits.at(1);
    table.returnsFinalRows = traits.value(2) == u"1";
    return table;
}

QString JobRows::digestOfNothing(size_t parts)
{
    return digestOf(QString(static_cast<qsizetype>(parts), ';'));
}

ImageColumns JobRows::columns() const
{
    ImageColumns all{m_table.columns};
    for (const StoredTable& part : m_parts)
        all.push_back(part.columns);
    return all;
}

ImageColumns JobRows::columnsWithPayload() const
{
    const QString payload = m_operation.sql.table().layout.jobs.payload.text;
    ImageColumns all = columns();
    all.front() = m_tableColumns;
    all.front().removeIf([&](const QString& column) {
        const QRegularExpression named(say(R"((?<!\w)%1(?!\w))", QRegularExpression::escape(column)),
                                       QRegularExpression::CaseInsensitiveOption);
        return !m_table.columns.contains(column) && !payload.contains(named);
    });
    return all;
}

QStringList JobRows::asLiterals(QStringList values) const
{
    if (!m_link.sql().readsLiterals) {
        for (QString& value : values)
            value = value.isNull() ? QString("NULL") : m_link.literal(value);
    }
    return values;
}

std::vector<JobImage> JobRows::readRows(const QString& where, bool locks)
{
    const JobSql& sql = m_operation.sql;
    QStringList readers{sql.id()};
    for (const JobPart& part : std::span(sql.jobs().parts).first(m_parts.size()))
        readers << (part.key.isEmpty() ? sql.id() : m_link.identifier(part.key));
    const qsizetype keys = readers.size();
    std::vector<JobImage> jobs;
    for (const QStringList& row :
         m_link.query(say("SELECT %1 FROM %2 WHERE %3%4", (readers + m_table.readers).join(", "), m_table.reference,
                          where, locks ? m_link.sql().lockRows : "")))
        jobs.push_back({row.front(), asLiterals(row.mid(keys)), row.mid(1, keys - 1)});
    return jobs;
}

void JobRows::readParts(std::vector<JobImage>& jobs, QStringList StoredTable::*readers)
{
    for (size_t i = 0; i < m_parts.size(); ++i) {
        QStringList keys;
        for (const JobImage& job : jobs)
            keys << job.partKeys.value(static_cast<qsizetype>(i));
        QStringList wanted = keys;
        wanted.removeAll(QString());
        const QString column = m_link.identifier(m_operation.sql.jobs().parts[i].jobColumn);
        QHash<QString, TextRows> rowsByKey;
        for (const QStringList& row :
             wanted.isEmpty()
                 ? TextRows()
                 : m_link.query(say("SELECT %1, %2 FROM %3 WHERE %1 IN (%4)", column, (m_parts[i].*readers).join(", "),
                                    m_parts[i].reference, m_operation.sql.literals(wanted))))
            rowsByKey[row.front()].push_back(asLiterals(row.mid(1)));
        for (qsizetype place = 0; place < keys.size(); ++place) {
            TextRows& rows = jobs[place].parts.emplace_back(rowsByKey.value(keys[place]));
            std::sort(rows.begin(), rows.end());
        }
    }
}

QStringList JobRows::idsWhere(const QString& queue, const QStringList& ids, const QString& condition)
{
    const JobSql& sql = m_operation.sql;
    QStringList found;
    if (ids.isEmpty())
        return found;
    // Not in the WHERE, where a condition that takes a lock could be tried on other rows.
    for (const QStringList& row : m_link.query(say("SELECT %1, CASE WHEN %2 THEN 1 END FROM %3 WHERE %4", sql.id(),
                                                   condition, m_table.reference, sql.among(queue, ids)))) {
        if (!row.at(1).isNull())
            found << row.at(0);
    }
    return found;
}

QString JobRows::freeAmong(const QString& queue, const QStringList& ids, const QString& condition) const
{
    return say("%1 AND %2 AND %3 IS NOT TRUE", m_operation.sql.among(queue, ids), condition, m_operation.held());
}

std::vector<JobImage> JobRows::lock(const QString& queue, const QStringList& ids, const QString& condition)
{
    std::vector<JobImage> jobs = readRows(freeAmong(queue, ids, condition), true);
    const QString claim = m_operation.claim();
    if (!claim.isEmpty() || !m_parts.empty()) {
        // What the other tables said may be older than the locks.
        QStringList locked = idsOf(jobs);
        if (!claim.isEmpty())
            locked = idsWhere(queue, locked, claim);
        jobs = locked.isEmpty() ? std::vector<JobImage>() : readRows(freeAmong(queue, locked, condition), false);
    }
    readParts(jobs, &StoredTable::readers);
    return jobs;
}

QStringList JobRows::lockHeld(const QString& queue, const QStringList& ids, const QString& condition)
{
    return idsOf(readRows(say("%1 AND %2", m_operation.sql.among(queue, ids), condition), true));
}

bool JobRows::updatesInOneStatement() const
{
    return m_table.returnsFinalRows && m_parts.empty() && m_operation.claim().isEmpty() && m_operation.isOneUpdate() &&
           !m_table.readers.isEmpty();
}

std::vector<UpdatedJob> JobRows::lockAndUpdate(const QString& queue, const QStringList& ids, const QString& condition,
                                               qsizetype every)
{
    const JobSql& sql = m_operation.sql;
    const QString alias = sql.table().placeholders()["alias"];
    const QString locked =
        sqlFile(dialectName(sql.dialect()) + "/locked_jobs", {{"in_queue", sql.inQueue(queue)}, {"id", sql.id()}});
    const QString update = m_operation.bound(m_operation.description.statements.front(),
                                             {{"queue", sql.literals({queue})}, {"jobs", locked}});
    QStringList columns = m_watched + m_table.readers;
    columns.removeDuplicates();
    const SqlPieces pieces{{"table", m_table.reference},
                           {"columns", columns.join(", ")},
                           {"alias", alias},
                           {"id", sql.id()},
                           {"where", freeAmong(queue, ids, condition)},
                           {"update", update},
                           {"digest", say(m_link.sql().rowDigest, alias + '.' + m_watched.join(", " + alias + '.'))},
                           {"every", QString::number(every)},
                           {"values", m_table.readers.join(", ")}};
    std::vector<UpdatedJob> jobs;
    for (const QStringList& row : m_link.queryFile("lock_and_update", pieces)) {
        const auto stateOf = [&](const QString& digest) { return RowState{true, digestOf(row[0] + ',' + digest)}; };
        if (row[2].isNull())
            throw Error(
                say("The operation changes the ids of jobs in %1, so it could not be undone.", m_table.reference));
        jobs.push_back({{row[0], asLiterals(row.mid(3))},
                        row[1].isNull() ? std::nullopt : std::optional(stateOf(row[1])),
                        stateOf(row[2])});
    }
    return jobs;
}

std::vector<RowState> JobRows::states(const QString& queue, const std::vector<JobImage>& jobs)
{
    if (jobs.empty())
        return {};
    std::vector<JobImage> current;
    current.reserve(jobs.size());
    for (const JobImage& job : jobs)
        current.push_back(job.keys());
    const JobSql& sql = m_operation.sql;
    const QString digest = say(m_link.sql().rowDigest, m_watched.join(", "));
    QHash<QString, QString> rows;
    for (const QStringList& row : m_link.query(
             say("SELECT %1, %2 FROM %3 WHERE %4", sql.id(), digest, m_table.reference, sql.among(queue, idsOf(jobs)))))
        rows[row.front()] = row.join(',');
    readParts(current, &StoredTable::digestReaders);

    std::vector<RowState> all;
    for (const JobImage& job : current) {
        QString text = rows.value(job.id);
        for (const TextRows& part : job.parts) {
            text += ';';
            for (const QStringList& row : part)
                text += row.join(',') + '\n';
        }
        all.push_back({rows.contains(job.id), digestOf(text)});
    }
    return all;
}

QHash<QString, QString> JobRows::newIdsForTaken(const QStringList& ids)
{
    QHash<QString, QString> newIds;
    if (!m_reusesIds)
        return newIds;
    const JobSql& sql = m_operation.sql;
    const SqlPieces pieces{{"id", sql.id()}, {"table", m_table.reference}, {"ids", sql.literals(ids)}};
    qint64 highest = m_link.value(sqlFile("jobs/highest_id", pieces)).toLongLong();
    for (const QString& id : ids)
        highest = std::max(highest, id.toLongLong());
    for (const QStringList& taken : m_link.query(sqlFile("jobs/taken_ids", pieces)))
        newIds[taken.at(0)] = QString::number(++highest);
    return newIds;
}

JobImage JobRows::withId(JobImage job, const QString& id) const
{
    job.id = job.row[m_table.columns.indexOf(m_table.reusedKey)] = id;
    for (size_t i = 0; i < m_parts.size(); ++i) {
        const JobPart& part = m_operation.sql.jobs().parts[i];
        if (!part.key.isEmpty())
            continue;
        job.partKeys[static_cast<qsizetype>(i)] = id;
        for (QStringList& row : job.parts[i])
            row[m_parts[i].columns.indexOf(part.jobColumn)] = id;
    }
    return job;
}

QString JobRows::insertInto(const StoredTable& table, const TextRows& rows) const
{
    QStringList names;
    for (const QString& column : table.columns)
        names << m_link.identifier(column);
    QStringList values;
    for (const QStringList& row : rows)
        values << '(' + row.join(", ") + ')';
    return say("INSERT INTO %1 (%2) %3VALUES %4", table.reference, names.join(", "), m_link.sql().keepIds,
               values.join(", "));
}

QStringList JobRows::restoring(const QString& queue, const JobImage& before, const JobImage* now) const
{
    QStringList statements;
    QStringList assignments;
    for (qsizetype i = 0; now && i < before.row.size(); ++i) {
        if (before.row[i] != now->row.at(i))
            assignments << m_link.identifier(m_table.columns.at(i)) + " = " + before.row[i];
    }
    if (!now)
        statements << insertInto(m_table, {before.row});
    else if (!assignments.isEmpty())
        statements << say("UPDATE %1 SET %2 WHERE %3", m_table.reference, assignments.join(", "),
                          m_operation.sql.among(queue, {before.id}));

    // After the job's row, whose triggers may add to them.
    for (size_t i = 0; i < m_parts.size(); ++i) {
        const JobPart& part = m_operation.sql.jobs().parts[i];
        const StoredTable& table = m_parts[i];
        const QString key = before.partKeys.at(static_cast<qsizetype>(i));
        const QString refers = m_link.identifier(part.jobColumn) + " = " + m_link.literal(key);
        const TextRows& rows = before.parts.at(i);
        if (key.isEmpty())
            continue;
        if (!part.isKept) {
            statements << say("DELETE FROM %1 WHERE %2", table.reference, refers);
            if (!rows.empty())
                statements << insertInto(table, rows);
            continue;
        }
        // Such a row is known by its first column.
        for (const QStringList& row : rows) {
            statements << say("UPDATE %1 SET %2 WHERE %3 = %4 AND %5 IS NULL", table.reference, refers,
                              m_link.identifier(table.columns.front()), row.front(), m_link.identifier(part.jobColumn));
        }
    }
    return statements;
}

} // namespace qs
