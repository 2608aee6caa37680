#pragma once

#include "models/figures/units.h"

#include <QHash>

#include <optional>
#include <vector>

namespace qs {

/// The commonest value of one property among some jobs.
struct CommonValue {
    enum By { Kind, Worker, Key, Error, Field };

    By by = Kind;
    /// Of the payload; "a.b" if it is nested.
    QString field;
    /// For a field, empty unless the source's `group_by` lists it.
    QString value;
    double share = 0;
    /// That value's share while the queue was well, or else among its waiting jobs.
    std::optional<double> usual;
    int otherValues = 0;
    /// A field's value. It is never stored or sent.
    QString deskValue;
};

struct KindShare {
    QString kind;
    double share = 0;
};

/// The few largest, the largest first.
std::vector<KindShare> commonestKinds(const QHash<QString, int>& jobsByKind, int rows);

struct JobSample {
    int rows = 0;
    std::vector<CommonValue> shares;
    /// Since they started, for running jobs.
    std::optional<Seconds> medianAge;
    /// Those that have had three attempts or more.
    int repeated = 0;
    std::vector<KindShare> kinds;
};

/// What a queue's jobs are made of, from a sample of their rows.
struct JobMix {
    JobSample waiting;
    JobSample running;
    JobSample failing;
};

} // namespace qs
