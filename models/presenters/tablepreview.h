#pragma once

#include "models/presenters/table.h"

namespace qs {

/// What watching a table would show and cost.
struct TablePreview {
    Table queues;
    /// The cost, or what is wrong.
    QString note;
    bool works = false;
};

TablePreview tablePreview(const Sample& sample, Seconds interval);

} // namespace qs
