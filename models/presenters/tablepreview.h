#pragma once

#include "models/monitor/source.h"
#include "models/presenters/table.h"

#include <stop_token>

namespace qs {

/// What watching a table would show and cost.
struct TablePreview {
    Table queues;
    /// The cost, or what is wrong.
    QString note;
    bool works = false;
};

/// Polls it twice, on a connection of its own. It blocks, and never throws.
TablePreview previewTable(const Source& source, const Proposal& proposal, Seconds interval,
                          const std::stop_token& stop);

} // namespace qs
