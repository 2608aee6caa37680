#pragma once

#include "models/presenters/queuelistmodel.h"
#include "models/presenters/table.h"

namespace qs {

/// Every queue of some sources, worst first.
struct AllQueues {
    explicit AllQueues(const std::vector<SourceView*>& monitors = {});

    /// Its last column is left empty, for a sparkline.
    Table table;
    /// By the key of each row.
    QHash<QString, Selection> selections;
};

/// One of the figures of a server that can slow all its queues.
struct ServerSignal {
    QString title;
    QString figure;
    /// Empty where the figure is not known.
    std::optional<Health> health;
    /// The page that has the details.
    QString page;
};

std::vector<ServerSignal> serverSignals(const SourceView& monitor);

} // namespace qs
