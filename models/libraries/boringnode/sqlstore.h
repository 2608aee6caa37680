#pragma once

#include "models/figures/format.h"
#include "models/libraries/boringnode/conversion.h"
#include "models/libraries/boringnode/sqltables.h"

namespace qs {

/// The steps of an upgrade or its undo, as they are collected.
struct Script {
    std::vector<Step> steps;

    template <typename... Args>
    void add(const QString& title, const char* sql, const Args&... args)
    {
        steps.push_back({title, say(sql, args...)});
    }
};

/// How @boringnode/queue keeps its tables on one SQL store, and how they are rebuilt there.
struct BoringnodeStore {
    /// The store's clock in epoch milliseconds.
    const char* nowMs = nullptr;
    /// Reads the timestamp %1 whatever the session's date style, where a cast does not.
    const char* timestampAsText = nullptr;
    /// Its dates are text or numbers that the library wrote in UTC.
    bool datesAreUtc = false;
    /// Its TEXT stops at 64 KB.
    bool hasNarrowText = false;
    /// Sets the session's zone to %1, where timestamps follow it.
    const char* setZone = nullptr;

    const char* locks = nullptr;
    /// Throws an Error if the table cannot be rebuilt here.
    void (*requireRebuildable)(SqlLink&, const SqlTable&) = nullptr;
    /// The table whose dates are written. Unless it is the table itself, it is swapped in at the end.
    const char* workSuffix = "";
    /// Keeps a backup, and gives the work table 0.8's columns and the other values.
    void (*reshape)(SqlLink&, const SqlTable&, Script&) = nullptr;
    /// Once the dates are written.
    void (*finish)(SqlLink&, const SqlTable&, Script&) = nullptr;
    void (*restore)(SqlLink&, const SqlTable&, const SqlTable& backup, Script&) = nullptr;
    /// Statements around the steps. With `rollback`, a step that meets a lock starts them all again.
    const char* begin = nullptr;
    const char* commit = nullptr;
    const char* rollback = nullptr;
};

const BoringnodeStore& boringnodeOn(Dialect dialect);

// Each has a file of its own.
BoringnodeStore boringnodeOnPostgres();
BoringnodeStore boringnodeOnMySql();
BoringnodeStore boringnodeOnSqlite();

// What those share.
bool isDateColumn(const SqlColumn& column);
QString newDefinition(const QString& name);
void copyRows(const SqlLink& link, const SqlTable& table, const QString& from, const QString& to, Script& script);
/// The clauses of an ALTER TABLE that gives it 0.8's columns, each in its old place.
QString reshapeClauses(const SqlTable& table, QString (*clause)(const QString& name, bool exists));
void requireNoEntanglement(SqlLink& link, const SqlTable& table);

} // namespace qs
