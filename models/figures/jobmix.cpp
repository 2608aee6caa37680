#include "models/figures/jobmix.h"

#include <algorithm>

namespace qs {

std::vector<KindShare> commonestKinds(const QHash<QString, int>& jobsByKind, int rows)
{
    constexpr size_t mostKept = 6;
    std::vector<KindShare> kinds;
    for (auto each = jobsByKind.begin(); each != jobsByKind.end(); ++each)
        kinds.push_back({each.key(), *each / static_cast<double>(rows)});
    std::ranges::sort(kinds, [](const KindShare& a, const KindShare& b) {
        return a.share != b.share ? a.share > b.share : a.kind < b.kind;
    });
    kinds.resize(std::min(kinds.size(), mostKept));
    return kinds;
}

} // namespace qs
