#pragma once

#include "models/figures/dialect.h"
#include "models/stores/storesession.h"
#include "models/systems/systemdescription.h"

namespace qs {

struct Catalog;
struct QueueTable;
struct StateFilter;
class JobSql;
class TableCursor;

/// What the code that all SQL stores share needs to know of one. Each driver has one; the defaults are standard SQL.
struct SqlDialect {
    QString (*identifier)(const QString& name) = nullptr;
    QString (*literal)(const QString& text) = nullptr;
    const char* textType = "text";
    /// In the type of a column that has no zone, or else of any other. No zone means UTC.
    QString (*currentTime)(bool hasNoZone, const QString& zone) = nullptr;
    /// From %1 to %2.
    const char* secondsBetween = nullptr;
    /// The seconds since %1, where some times cannot be subtracted.
    const char* secondsSince = nullptr;
    /// Whether the text %1 is like the pattern %2, in which ! escapes.
    const char* likeInAnyCase = "%1 LIKE %2 ESCAPE '!'";
    /// The row with the alias %1 as JSON.
    const char* wholeRow = nullptr;
    /// From 0 to 1.
    const char* random = "random()";
    /// It takes "17a" for 17.
    bool comparesLoosely = false;
    /// A table's name has its schema, and a time without a zone is given one.
    bool hasSchemasAndZones = false;

    Query<Catalog> (*catalog)(const std::vector<SystemDescription>&) = nullptr;
    /// The condition for the rows of one queue, where they must be cast to be compared.
    QString (*inQueue)(const QueueTable&, const QString& queue) = nullptr;
    QString (*attempts)(const QueueTable&, const std::vector<StateFilter>&, bool isScannable, qint64 limit) = nullptr;
    /// The rows that are in none of a user's states.
    QString (*unaccountedRows)(const Layout&) = nullptr;
    /// A statement of sql/ that keeps the rest of its batch from scanning a table.
    const char* forbidScans = nullptr;

    /// One for each stretch that the table is stored in. Throws an SqlError.
    std::vector<std::unique_ptr<TableCursor>> (*cursors)(StoreSession&, const JobSql&) = nullptr;
    /// Asks the planner whether those rows can be read in one statement.
    Query<bool> (*isCheapToRead)(const QueueTable&, const QString& where) = nullptr;

    /// Empty where writers lock the whole database, and so need a pause between two batches.
    const char* lockRows = " FOR UPDATE SKIP LOCKED";
    /// Run once before an operation's batches.
    const char* beforeBatches = nullptr;
    /// What stands for the columns %1 when two versions of a row are compared.
    const char* rowDigest = "%1";
    /// Its stored_columns.sql reads each value as a literal, since that may be any bytes.
    bool readsLiterals = true;
    /// Between an INSERT's columns and its values, so that it takes ids as they are given.
    const char* keepIds = "";
    /// Several statements can be sent as one.
    bool runsScripts = false;
    /// Put before a statement, it checks the role's privileges and runs nothing.
    const char* dryRun = nullptr;

    bool hasOneWriter() const { return *lockRows == '\0'; }
};

const SqlDialect& sqlOf(Dialect dialect);

QString quoteIdentifier(Dialect dialect, const QString& name);
QString quoteLiteral(Dialect dialect, const QString& text);
/// The expression as text, cut to that many characters unless it is 0.
QString asTextSql(Dialect dialect, const QString& expression, int longest = 0);
/// The server's present time in seconds since 1970.
QString epochNowSql(Dialect dialect);
/// The seconds from one time to another.
QString secondsBetweenSql(Dialect dialect, const QString& from, const QString& to);
/// For a store that knows no zones: how far that one is ahead of UTC now.
int secondsAheadOfUtc(const QString& zone);

} // namespace qs
