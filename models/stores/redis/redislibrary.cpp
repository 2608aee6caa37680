#include "models/stores/redis/redislibrary.h"

namespace qs {

Batch batchOf(const std::vector<QStringList>& commands)
{
    Batch batch;
    for (const QStringList& words : commands)
        batch.statements.push_back({words.front(), words.mid(1)});
    return batch;
}

} // namespace qs
