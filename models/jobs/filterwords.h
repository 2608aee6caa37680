#pragma once

#include "models/figures/jobs.h"

namespace qs {

// What the command line and the search box both read. Each throws an Error, as a clause, that says what it expects.

/// "order=48151" or "customer.zip=10115".
FieldMatch parseFieldMatch(const QString& text);
/// `zip="10115"`, whose value is JSON.
FieldEdit parseFieldEdit(const QString& text);
/// "1h" for that long ago, "14:30" for when it last was that time, or a date with or without a time and a zone.
TimeBound parseTimeBound(const QString& text);

} // namespace qs
