#pragma once

#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

/// Says what concurrent index work locks.
extern const char* const concurrentLocks;

/// Names and steps for the indexes of one partition.
struct IndexSite {
    IndexSite(const ActionContext& context, const QueueTable& table, const PartitionStats& partition);

    const IndexStats* named(const QString& bareName) const;
    bool hasValid(const QString& bareName) const { return named(bareName) && named(bareName)->valid; }
    QString qualified(const QString& bareName) const;

    /// Done if a valid index has the name.
    Step build(const QString& bareName, const QString& definition) const;
    /// Done if no index has the name.
    Step drop(const QString& bareName) const;
    /// Adds what one build of a fetch index costs.
    void addBuildCost(Plan& plan) const;

    const PartitionStats& partition;
    std::vector<IndexStats> indexes;
};

/// The condition that this schema-qualified index exists and is valid.
QString isValidIndex(const QString& name);

} // namespace qs
