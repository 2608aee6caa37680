#include "models/readers/queues/discovery.h"

#include "models/db/dialect.h"
#include "models/sample/format.h"

namespace qs {

namespace {

bool hasColumns(const Catalog& catalog, const CatalogTable& table, const std::vector<ColumnNeed>& needs)
{
    return std::all_of(needs.begin(), needs.end(), [&](const ColumnNeed& need) {
        const CatalogTable* holder = need.sibling.isEmpty() ? &table : catalog.beside(table, need.sibling);
        return holder && holder->types.contains(need.column) &&
               (need.type.isEmpty() || holder->types[need.column] == need.type);
    });
}

bool fits(const Catalog& catalog, const CatalogTable& table, const Detection& detection)
{
    if (!detection.table.isEmpty())
        return table.namedAs.contains(detection.table);
    const auto rulesOut = [&](const ColumnNeed& need) { return hasColumns(catalog, table, {need}); };
    return hasColumns(catalog, table, detection.columns) &&
           std::none_of(detection.withoutAny.begin(), detection.withoutAny.end(), rulesOut) &&
           (detection.without.empty() || !hasColumns(catalog, table, detection.without));
}

using CatalogTables = std::vector<const CatalogTable*>;

QString missingGrant(const CatalogTable& table, const CatalogTables& siblings, const QString& role)
{
    QStringList closed = table.isSelectable ? QStringList() : QStringList{table.name};
    for (const CatalogTable* sibling : siblings) {
        if (!sibling->isSelectable)
            closed << sibling->name;
    }
    QStringList grants;
    if (!table.isSchemaUsable)
        grants << say("GRANT USAGE ON SCHEMA %1 TO %2;", table.schema, role);
    if (!closed.isEmpty())
        grants << say("GRANT SELECT ON %1 TO %2;", closed.join(", "), role);
    if (table.hasRowSecurity)
        grants << say("ALTER ROLE %1 BYPASSRLS;", role);
    return grants.join(' ');
}

/// One expression that the server refuses would fail the count of every state, so it is left out.
void leaveOutWhatNeeds(const CatalogTable& closed, QueueTable& table)
{
    const auto needs = [&](const SqlPart& part) { return part.text.contains("{schema}." + closed.bareName + ' '); };
    JobColumns& jobs = table.layout.jobs;
    if (needs(jobs.running)) {
        jobs.running = {};
        table.whyNoRunning =
            say(closed.isOnPrimaryOnly ? "%1 is unlogged, so a standby does not have it" : "permission denied for %1",
                closed.name);
    }
    if (needs(jobs.stuckAt))
        jobs.stuckAt = jobs.worker = {};
    if (needs(jobs.unended))
        jobs.unended = {};
}

QueueTable describeTable(const Catalog& catalog, const CatalogTable& found, const SystemDescription& system,
                         Layout layout)
{
    CatalogTables siblings;
    for (const QString& name : system.siblings()) {
        if (const CatalogTable* sibling = catalog.beside(found, name); sibling && sibling != &found)
            siblings.push_back(sibling);
    }
    const QString& bareName = found.bareName;
    QueueTable table{
        .dialect = system.dialect,
        .system = system.name,
        .name = found.name,
        .schema = found.schema,
        .reference = found.reference,
        .bareName = bareName,
        .mainTable = found.name,
        .defaultQueue = bareName.startsWith(system.tablePrefix) ? bareName.mid(system.tablePrefix.size()) : bareName,
        .layout = std::move(layout),
        .columns = found.types.keys(),
        .readable = found.isSchemaUsable && found.isSelectable,
        .missingGrant = missingGrant(found, siblings, catalog.role),
        .oid = found.oid,
        .partitions = found.partitions,
    };
    table.columns.sort();
    for (const CatalogTable* sibling : siblings) {
        table.related.push_back(sibling->oid);
        if (sibling->isOnPrimaryOnly || !sibling->isSelectable)
            leaveOutWhatNeeds(*sibling, table);
    }
    const QString zone = table.layout.timeZone;
    const QString archive = fillSql(table.layout.status.archive.text, {{"queue", table.defaultQueue}});
    table.layout.bind(system.dialect,
                      {{"schema", table.schema},
                       {"table", table.reference},
                       {"archive", table.schema + '.' + quoteIdentifier(system.dialect, archive)},
                       {"alias", quoteIdentifier(system.dialect, bareName)},
                       {"oid", QString::number(table.oid)},
                       {"now", currentTimeSql(system.dialect, table.layout.isUtc, zone)},
                       {"zone", quoteLiteral(zone.isEmpty() ? "UTC" : zone)}},
                      fillSql);
    return table;
}

QString unaccountedRowsSql(const Layout& layout)
{
    const JobColumns& jobs = layout.jobs;
    QStringList states;
    for (const SqlPart& state : {jobs.ready, jobs.running, jobs.failed, jobs.finished})
        states << state.orElse("false");
    for (const WaitingKind& kind : layout.alsoWaiting)
        states << SqlPart{kind.where}.orElse("false");
    return sqlFile("postgres/unaccounted_rows",
                   {{"queue", jobs.queue.orElse("''")},
                    {"since", (jobs.createdAt ? jobs.createdAt : jobs.dueAt).orElse("{now}")},
                    {"known", states.join(" OR ")}});
}

/// The table, and then its side tables.
std::vector<QueueTable> describeSystem(const Catalog& catalog, const CatalogTable& found,
                                       const SystemDescription& system)
{
    Layout layout = system.layoutFor([&](const auto& needs) { return hasColumns(catalog, found, needs); });
    const QStringList types = found.types.values();
    if (!types.contains("timestamp"))
        layout.timeZone.clear();
    else if (!layout.timeZone.isEmpty() && !types.contains("timestamptz"))
        layout.isUtc = true;
    // A user's description that says which rows are finished has named every state.
    if (!system.detection.table.isEmpty() && system.dialect == Dialect::Postgres && layout.jobs.finished &&
        !layout.status.unaccounted && !layout.status.blocked)
        layout.status.unaccounted = {unaccountedRowsSql(layout)};
    std::vector<QueueTable> tables{describeTable(catalog, found, system, layout)};
    for (const SideTable& side : system.sideTables) {
        const CatalogTable* beside = catalog.beside(found, side.name);
        if (!beside)
            continue;
        Layout own = side.layout;
        own.isUtc = own.isUtc || layout.isUtc;
        own.timeZone = layout.timeZone;
        own.statesExclusive = !own.jobs.ready;
        if (!own.jobs.ready)
            own.jobs.ready = {"false"};
        for (const auto shown : {&JobColumns::id, &JobColumns::kind, &JobColumns::payload})
            own.jobs.*shown = own.jobs.*shown ? own.jobs.*shown : layout.jobs.*shown;
        tables.push_back(describeTable(catalog, *beside, system, own));
        tables.back().mainTable = tables.front().name;
        tables.back().defaultQueue = tables.front().defaultQueue;
    }
    return tables;
}

Discovery matchDescriptions(const Catalog& catalog, const std::vector<SystemDescription>& systems)
{
    Discovery discovery;
    QSet<QString> taken;
    for (const SystemDescription& system : systems) {
        bool found = false;
        for (const auto& entry : catalog.tables) {
            const CatalogTable& table = entry.second;
            if (!fits(catalog, table, system.detection))
                continue;
            found = true;
            if (taken.contains(table.name))
                continue;
            for (QueueTable& described : describeSystem(catalog, table, system)) {
                if (!taken.contains(described.name))
                    taken << discovery.tables.emplace_back(std::move(described)).name;
            }
        }
        if (const QString& named = system.detection.table; !found && !named.isEmpty()) {
            discovery.missing.push_back(
                {say("system \"%1\"", system.name),
                 isTableName(named) ? say("this database has no table %1", named)
                                    : say("%1 is not a table's name; write it as in SQL, with double quotes", named)});
        }
    }
    return discovery;
}

} // namespace

Query<Discovery> discoveryQuery(Dialect dialect, const std::vector<SystemDescription>& systems)
{
    const auto own = systemsOn(systems, dialect);
    const Query<Catalog> catalog = dialect == Dialect::Postgres ? postgresCatalogQuery(own) : sqlCatalogQuery(dialect);
    return {catalog.batch,
            [own, parse = catalog.parse](const Reply& reply) { return matchDescriptions(parse(reply), own); }};
}

} // namespace qs
