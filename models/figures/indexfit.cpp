#include "models/figures/indexfit.h"

#include "models/figures/format.h"

namespace qs {

QString UnservedPartition::describeFound() const
{
    if (!nearest)
        return "none";
    const char* state = nearest->valid ? "" : nearest->building ? ", being built" : ", INVALID";
    return say("%1 %2%3", nearest->bareName, nearest->shape, state);
}

std::vector<UnservedPartition> unservedPartitions(const TableStats& table)
{
    std::vector<UnservedPartition> unserved;
    if (table.wantedIndex.isEmpty() || !table.indexes.isKnown())
        return unserved;
    for (const PartitionStats& partition : table.partitions) {
        const IndexStats* nearest = nullptr;
        for (const IndexStats& index : table.indexes.value()) {
            if (index.partition == partition.oid && index.fit > (nearest ? nearest->fit : IndexFit::Unrelated))
                nearest = &index;
        }
        if (!nearest || nearest->fit != IndexFit::Serves)
            unserved.push_back({&partition, nearest});
    }
    return unserved;
}

bool lacksFetchIndex(const TableStats& table)
{
    return !table.wantedIndex.isEmpty() && table.indexes.isKnown() &&
           std::ranges::none_of(table.indexes.value(),
                                [](const IndexStats& index) { return index.fit == IndexFit::Serves; });
}

} // namespace qs
