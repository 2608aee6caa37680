#include "models/libraries/pgboss/releases.h"

#include "models/figures/format.h"

namespace qs {

const std::vector<PgBossRelease>& pgBossReleases()
{
    static const std::vector<PgBossRelease> releases{
        {24, "10.4"},  {26, "11.1"},
        {27, "12.6"},  {28, "12.10"},
        {29, "12.11"}, {30, "12.12"},
        {31, "12.19"}, {32, "12.21"},
        {33, "12.22"}, {34, "12.23"},
        {35, "12.24"}, {36, "12.24.1"},
        {37, "12.26"}, {38, "12.28"},
        {39, "12.29"}, {40, "12.30", "a fetch index that matches the fetch, so that a backlog no longer slows it"},
        {41, "12.31"}, {42, "12.33"},
        {43, "12.35"}, {44, "12.36", "a registry of instances, which names a lost worker"},
        {45, "12.37"}, {46, "12.38", "indexes that make counting running and failed jobs cheap"},
        {47, "12.39"}, {48, "12.40", "queues that can be paused"}};
    return releases;
}

QString describePgBossSchema(int version)
{
    for (const PgBossRelease& release : pgBossReleases()) {
        if (release.schema == version)
            return say("%1 (%2)", version, release.name);
    }
    return QString::number(version);
}

bool isPgBoss(const TableStats& table)
{
    return table.system == u"pg-boss";
}

bool isNewerThanKnownPgBoss(const TableStats& table)
{
    return isPgBoss(table) && table.schema.valueOr({}).version > pgBossReleases().back().schema;
}

Seconds backgroundTimeLeft(const SchemaState& schema)
{
    return 1min * std::ssize(schema.background);
}

} // namespace qs
