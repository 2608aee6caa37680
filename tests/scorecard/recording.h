#pragma once

#include "models/figures/sample.h"
#include "models/figures/tablesql.h"

namespace qs::test {

/// All that the rules were given in one watch.
struct Recording {
    /// Of a watch that has an end.
    std::optional<Seconds> length;
    Seconds interval{};
    SqlByTable sql;
    std::vector<Sample> samples;
};

/// Compressed CBOR with named fields. A field that a recording lacks keeps its default.
QByteArray encodeRecording(const Recording& recording);
Recording decodeRecording(const QByteArray& bytes);

void saveRecording(const QString& caseId, const Recording& recording);
Recording loadRecording(const QString& caseId);

} // namespace qs::test
