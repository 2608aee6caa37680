#pragma once

#include "models/sample/tablestats.h"

namespace qs {

struct Release {
    int schema = 0;
    QString name;
    /// What it brings for an operator; empty if nothing in particular.
    QString brings;
};

/// The schema versions of a system that Queuescope knows, oldest first.
std::vector<Release> releasesOf(const QString& system);

/// "39 (12.29)".
QString describeSchema(const QString& system, int version);

bool isNewerThanKnown(const TableStats& table);

/// How long pg-boss would take over its background commands by itself.
Seconds backgroundTimeLeft(const SchemaState& schema);

} // namespace qs
