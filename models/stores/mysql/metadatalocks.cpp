#include "models/stores/mysql/metadatalocks.h"

namespace qs {

static bool keepsOut(const QString& type, const QString& other)
{
    const bool writes = other.startsWith(u"SHARED_WRITE");
    if (type == u"SHARED_NO_READ_WRITE")
        return other != u"SHARED" && other != u"SHARED_HIGH_PRIO";
    if (type == u"SHARED_NO_WRITE")
        return writes || other == u"SHARED_UPGRADABLE" || other == type;
    return type == u"EXCLUSIVE" || (type == u"SHARED_READ_ONLY" && writes) ||
           (type == u"SHARED_UPGRADABLE" && other == type);
}

std::vector<int> blockersOf(const MetadataLock& request, const std::vector<MetadataLock>& all)
{
    std::vector<int> holders;
    std::vector<int> ahead;
    for (const MetadataLock& lock : all) {
        if (lock.pid == request.pid || lock.table != request.table)
            continue;
        const bool isStronger = keepsOut(lock.type, request.type);
        if (lock.isGranted && (isStronger || keepsOut(request.type, lock.type)))
            holders.push_back(lock.pid);
        else if (!lock.isGranted && isStronger && lock.type != request.type)
            ahead.push_back(lock.pid);
    }
    return holders.empty() ? ahead : holders;
}

} // namespace qs
