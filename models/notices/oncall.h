#pragma once

#include "models/figures/units.h"

#include <QStringList>

#include <vector>

namespace qs {

/// Holds back the new notices of a source, or of one of its queues or rules.
struct Silence {
    /// "SCHEMA.NAME". Each of these two is empty for all.
    QString queue;
    QString rule;
    Instant until;
    QString by;

    bool isOfWholeSource() const { return queue.isEmpty() && rule.isEmpty(); }
    bool operator==(const Silence&) const = default;
};

/// Who has taken care of what on one source.
struct OnCallState {
    /// Its open incidents.
    qint64 unacknowledged = 0;
    qint64 acknowledged = 0;
    QStringList acknowledgedBy;
    std::vector<Silence> silences;

    bool operator==(const OnCallState&) const = default;
};

} // namespace qs
