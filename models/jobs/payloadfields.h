#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// Reads a description's `arguments`: the places, with commas between, where a library keeps the application's data.
std::vector<FieldPath> argumentPaths(const QString& arguments);

/// The values that a FieldMatch stands for.
struct SoughtValue {
    explicit SoughtValue(const FieldMatch& match);

    QString text;
    /// Where it also reads as a number, true, false or null.
    QString literal;
    /// It is a number short enough for every store to compare exactly, so 17 also finds 17.0.
    bool isShortNumber = false;
};

bool hasField(const QString& payload, const FieldMatch& match, const std::vector<FieldPath>& arguments);

/// The field that an edit means in this payload, which is valid JSON.
FieldPath pathOfEdit(const QString& payload, const FieldEdit& edit, const std::vector<FieldPath>& arguments);
/// Throws an Error, as a clause, if the payload is not JSON, or an edit does not fit it or holds masked text.
QString editedPayload(const QString& payload, const std::vector<FieldEdit>& edits,
                      const std::vector<FieldPath>& arguments);
/// With its secrets masked, and still JSON where a masked value had no quotes.
QString maskedJson(const QString& payload);
/// The fewest fields to set or remove so that one text becomes the other. Both are valid JSON.
std::vector<FieldEdit> editsBetween(QStringView before, QStringView after);

} // namespace qs
