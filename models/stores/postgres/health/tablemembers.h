#pragma once

#include "models/stores/sql/queuetable.h"

namespace qs {

/// Relations, each with the queue table that it belongs to, as two lists for a statement's $1 and $2.
struct TableMembers {
    std::vector<RelationId> roots;
    std::vector<RelationId> members;

    void add(RelationId table, const std::vector<RelationId>& relations)
    {
        roots.insert(roots.end(), relations.size(), table);
        members.insert(members.end(), relations.begin(), relations.end());
    }
    QStringList parameters() const { return {oidArray(roots), oidArray(members)}; }
    bool operator==(const TableMembers&) const = default;
};

} // namespace qs
