#pragma once

#include "models/figures/tablestats.h"

#include <vector>

namespace qs {

struct PgBossRelease {
    int schema = 0;
    QString name;
    /// What it brings for an operator; empty if nothing in particular.
    QString brings;
};

/// The schema versions that Queuescope knows, oldest first.
const std::vector<PgBossRelease>& pgBossReleases();
/// "39 (12.29)".
QString describePgBossSchema(int version);
bool isPgBoss(const TableStats& table);
bool isNewerThanKnownPgBoss(const TableStats& table);
/// How long pg-boss would take over its background commands by itself.
Seconds backgroundTimeLeft(const SchemaState& schema);

} // namespace qs
