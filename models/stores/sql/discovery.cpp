#include "models/stores/sql/discovery.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

#include <span>

namespace qs {

namespace {

bool fits(const Catalog& catalog, const CatalogTable& table, const Detection& detection)
{
    if (!detection.table.isEmpty())
        return table.namedAs.contains(detection.table);
    const auto rulesOut = [&](const ColumnNeed& need) { return catalog.hasColumns(table, {need}); };
    return catalog.hasColumns(table, detection.columns) &&
           std::none_of(detection.withoutAny.begin(), detection.withoutAny.end(), rulesOut) &&
           (detection.without.empty() || !catalog.hasColumns(table, detection.without));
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

/// What a table's name says of its only queue.
QString queueInName(const CatalogTable& table, const SystemDescription& system)
{
    return table.bareName.mid(table.bareName.startsWith(system.tablePrefix) ? system.tablePrefix.size() : 0);
}

QString defaultQueueOf(const Catalog& catalog, const CatalogTable& table, const SystemDescription& system)
{
    const QString name = queueInName(table, system);
    const auto real = catalog.queueNames.find({table.schema, name});
    return system.queueNames && real != catalog.queueNames.end() ? real->second : name;
}

QueueTable describeTable(const Catalog& catalog, const CatalogTable& found, const SystemDescription& system,
                         Layout layout)
{
    CatalogTables siblings;
    for (const QString& name : system.siblings()) {
        if (const CatalogTable* sibling = catalog.beside(found, name); sibling && sibling != &found)
            siblings.push_back(sibling);
    }
    QueueTable table{
        .dialect = system.dialect,
        .system = system.name,
        .name = found.name,
        .schema = found.schema,
        .reference = found.reference,
        .bareName = found.bareName,
        .mainTable = found.name,
        .defaultQueue = defaultQueueOf(catalog, found, system),
        .layout = std::move(layout),
        .columns = found.types.keys(),
        .hasSerialId = found.types.value("id").contains("int"),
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
    table.layout.bind(sqlOf(system.dialect).hasSchemasAndZones, table.placeholders(), fillSql);
    return table;
}

Layout layoutOf(const Catalog& catalog, const CatalogTable& found, const SystemDescription& system)
{
    Layout layout = system.layoutFor([&](const auto& needs) { return catalog.hasColumns(found, needs); });
    layout.status.archive.text = fillSql(layout.status.archive.text, {{"queue", queueInName(found, system)}});
    const QStringList types = found.types.values();
    if (!types.contains("timestamp"))
        layout.timeZone.clear();
    else if (!layout.timeZone.isEmpty() && !types.contains("timestamptz"))
        layout.isUtc = true;
    return layout;
}

/// The table, and then its side tables.
std::vector<QueueTable> describeSystem(const Catalog& catalog, const CatalogTable& found,
                                       const SystemDescription& system)
{
    Layout layout = layoutOf(catalog, found, system);
    // A user's description that says which rows are finished has named every state.
    const auto unaccountedRows = sqlOf(system.dialect).unaccountedRows;
    if (!system.detection.table.isEmpty() && unaccountedRows && layout.jobs.finished && !layout.status.unaccounted &&
        !layout.status.blocked)
        layout.status.unaccounted = {unaccountedRows(layout)};
    std::vector<QueueTable> tables{describeTable(catalog, found, system, layout)};
    for (const OperationDescription& each : system.operations) {
        if (!catalog.hasColumns(found, each.when))
            continue;
        OperationSupport& support = tables.front().operations;
        support.offers[each.operation] = each.whyUnavailable;
        if (each.operation == JobOperation::Retry)
            support.retriesAbandonedJobs = static_cast<bool>(each.held);
    }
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

/// Adds the tables that one match's jobs are searched in. `watched` is what describeSystem gave.
void addJobTables(const Catalog& catalog, const CatalogTable& found, const SystemDescription& system,
                  const std::vector<QueueTable>& watched, std::vector<JobTable>& tables)
{
    const auto fitsHere = [&](const std::vector<ColumnNeed>& needs) { return catalog.hasColumns(found, needs); };
    std::vector<JobTableDescription> merged;
    for (const JobTableDescription& each : system.jobTables) {
        if (!fitsHere(each.when))
            continue;
        auto same = std::find_if(merged.begin(), merged.end(), [&](auto& other) { return other.name == each.name; });
        if (same == merged.end())
            same = merged.insert(same, {.name = each.name, .changes = layoutOf(catalog, found, system)});
        same->changes.overlay(each.changes);
        same->isArchive = same->isArchive || each.isArchive;
    }

    const size_t first = tables.size();
    const QueueTable& main = watched.front();
    for (const JobTableDescription& each : merged) {
        CatalogTable place = found;
        if (!each.name.isEmpty()) {
            const QString bareName = fillSql(each.name, {{"queue", queueInName(found, system)}});
            const QString quoted = quoteIdentifier(system.dialect, bareName);
            place.name = place.reference =
                sqlOf(system.dialect).hasSchemasAndZones ? found.schema + '.' + quoted : quoted;
            place.bareName = bareName;
        }
        QueueTable table = describeTable(catalog, place, system, each.changes);
        table.mainTable = main.name;
        table.defaultQueue = main.defaultQueue;
        tables.push_back({table, each.isArchive});
    }
    for (const QueueTable& table : merged.empty() ? watched : std::vector<QueueTable>())
        tables.push_back({table});

    for (JobTable& table : std::span(tables).subspan(first)) {
        table.operations = system.operationsFor(fitsHere);
        std::copy_if(system.jobParts.begin(), system.jobParts.end(), std::back_inserter(table.parts),
                     [&](const JobPart& part) { return fitsHere(part.when); });
        for (JobPart& part : table.parts)
            part.table = fillSql(part.table, {{"queue", queueInName(found, system)}});
    }
}

Discovery matchDescriptions(const Catalog& catalog, const std::vector<SystemDescription>& systems,
                            std::vector<JobTable>* jobTables = nullptr)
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
            std::vector<QueueTable> watched = describeSystem(catalog, table, system);
            if (jobTables)
                addJobTables(catalog, table, system, watched, *jobTables);
            for (QueueTable& described : watched) {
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

Query<std::vector<JobTable>> jobTablesQuery(Dialect dialect, const std::vector<SystemDescription>& systems)
{
    const auto own = systemsOn(systems, dialect);
    const Query<Catalog> catalog = sqlOf(dialect).catalog(own);
    return {catalog.batch, [own, parse = catalog.parse](const Reply& reply) {
                std::vector<JobTable> tables;
                matchDescriptions(parse(reply), own, &tables);
                return tables;
            }};
}

Query<Discovery> discoveryQuery(Dialect dialect, const std::vector<SystemDescription>& systems)
{
    const auto own = systemsOn(systems, dialect);
    const Query<Catalog> catalog = sqlOf(dialect).catalog(own);
    return {catalog.batch,
            [own, parse = catalog.parse](const Reply& reply) { return matchDescriptions(parse(reply), own); }};
}

} // namespace qs
