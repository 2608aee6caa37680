#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// A job's payload and other private data, formatted, in parts that are each quick to lay out.
struct PayloadParts {
    /// In characters.
    static constexpr qsizetype longestPart = 16'000;

    /// Slow for a large payload, so it is not for the GUI thread.
    static PayloadParts of(const JobDetail& detail, const QString& sought);

    /// Never empty.
    QStringList parts;
    /// The first part that has the text that was sought, or else 0.
    int partWithMatch = 0;
};

} // namespace qs
