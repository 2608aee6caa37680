#include "models/config/proposal.h"

#include "models/config/configeditor.h"
#include "models/figures/format.h"

#include <QMap>
#include <QRegularExpression>

namespace qs {

namespace {

/// sent_at, sentAt and SENT-AT are one word.
QString plainWord(const QString& name)
{
    static const QRegularExpression separators("[^a-z0-9]");
    return name.toLower().remove(separators);
}

/// The column with the earliest of these names, of one of these types if any is given.
ColumnFacts* findColumn(std::vector<ColumnFacts>& columns, const QString& names, const QString& types = {})
{
    for (const QString& name : names.split(' ')) {
        for (ColumnFacts& column : columns) {
            if (plainWord(column.name) == name && (types.isEmpty() || types.split(' ').contains(column.type)))
                return &column;
        }
    }
    return nullptr;
}

QString statusTest(const ColumnFacts& status, const QString& words)
{
    QStringList literals;
    for (const auto& [text, literal] : status.values.asKeyValueRange()) {
        if (words.split(' ').contains(plainWord(text)))
            literals << literal;
    }
    return literals.isEmpty() ? QString()
                              : say(literals.size() == 1 ? "%1 = %2" : "%1 IN (%2)", status.sql, literals.join(", "));
}

void proposeStates(std::vector<ColumnFacts>& columns, QMap<QString, QString>& keys)
{
    const QString done =
        "sent processed published delivered dispatched completed finished handled relayed consumed done";
    const ColumnFacts* doneAt =
        findColumn(columns, QString(done).replace(' ', "at ") + "at " + QString(done).replace(' ', "on ") + "on",
                   "timestamp timestamptz");
    const ColumnFacts* doneFlag = findColumn(columns, done + " is" + QString(done).replace(' ', " is"), "bool");
    if (const ColumnFacts* status = statusColumn(columns)) {
        keys["ready"] = statusTest(
            *status,
            "pending queued enqueued new ready waiting todo created available unsent scheduled retry retrying");
        keys["running"] =
            statusTest(*status, "processing running inprogress active sending doing locked started claimed executing");
        keys["failed"] = statusTest(*status, "failed error errored dead discarded deadletter");
    }
    if (keys["ready"].isEmpty() && doneAt && doneAt->nullable)
        keys["ready"] = doneAt->sql + " IS NULL";
    else if (keys["ready"].isEmpty() && doneFlag)
        keys["ready"] = doneFlag->sql + (doneFlag->nullable ? " IS NOT TRUE" : " = false");
    else if (const ColumnFacts* status = statusColumn(columns); status && keys["ready"].isEmpty())
        keys["ready"] = status->sql + "::text = 'pending'";

    // A finished row often keeps its lock.
    const QString unfinished = keys["ready"].isEmpty() ? QString() : " AND " + keys["ready"];
    const ColumnFacts* failedAt = findColumn(columns, "failedat deadat discardedat");
    if (failedAt && keys["failed"].isEmpty())
        keys["failed"] = failedAt->sql + " IS NOT NULL" + unfinished;
    if (const ColumnFacts* lock = findColumn(columns, "lockedat lockedby claimedat claimedby reservedat");
        lock && keys["running"].isEmpty())
        keys["running"] =
            lock->sql + " IS NOT NULL" + unfinished + (failedAt ? say(" AND %1 IS NULL", failedAt->sql) : "");
}

} // namespace

ColumnFacts* statusColumn(std::vector<ColumnFacts>& columns)
{
    return findColumn(columns, "status state");
}

std::optional<Proposal> propose(const QString& bareName, std::vector<ColumnFacts> columns)
{
    const QString times = "timestamp timestamptz";
    const ColumnFacts* due = findColumn(
        columns, "runat scheduledat availableat nextattemptat nextretryat executeat processafter visibleat sendat",
        times);
    const ColumnFacts* created =
        findColumn(columns, "createdat createdon insertedat enqueuedat occurredat occurredon created timestamp", times);
    Proposal proposal{.name = bareName};
    QMap<QString, QString>& keys = proposal.expressions;
    proposeStates(columns, keys);

    // An order or a user has a status too. A queue also has the name, or the machinery, of one.
    static const QRegularExpression surely("outbox|queue|jobs?$", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression perhaps("inbox|task|message|event|webhook|notification|deliver|email",
                                            QRegularExpression::CaseInsensitiveOption);
    const bool hasMachinery =
        findColumn(columns, "attempts attempt retries retrycount lockedat lockedby lasterror payload");
    if (keys["ready"].isEmpty() ? !bareName.contains(surely) || !(due || created)
                                : !bareName.contains(surely) && !bareName.contains(perhaps) && !hasMachinery)
        return std::nullopt;

    // With nothing to mark it done, a row is deleted when it is.
    if (keys["ready"].isEmpty())
        keys["ready"] = "true";
    if (due && due->nullable && created)
        keys["due_at"] = say("coalesce(%1, %2)", due->sql, created->sql);
    else if (due || created)
        keys["due_at"] = (due ? due : created)->sql;
    if (const ColumnFacts* queue = findColumn(columns, "queue queuename topic channel"))
        keys["queue"] = queue->sql;
    return proposal;
}

QList<std::pair<QString, QString>> Proposal::toToml(const QString& source) const
{
    QList<std::pair<QString, QString>> values{
        {"name", tomlText(name)}, {"source", tomlText(source)}, {"table", tomlText(table)}};
    if (source.isEmpty())
        values.removeAt(1);
    for (const auto& [key, expression] : expressions.asKeyValueRange()) {
        if (!expression.isEmpty())
            values.emplace_back(key, tomlText(expression));
    }
    return values;
}

} // namespace qs
