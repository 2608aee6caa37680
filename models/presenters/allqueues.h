#pragma once

#include "models/presenters/queuelistmodel.h"
#include "models/presenters/table.h"

namespace qs {

/// Every queue of some sources, worst first.
struct AllQueues {
    explicit AllQueues(const std::vector<SourceView*>& monitors = {});

    /// Its figures are read when they are shown. Its last column is left empty, for a sparkline.
    Table table;
    /// By the key of each row.
    QHash<QString, QueueListModel::Entry> entries;
};

} // namespace qs
