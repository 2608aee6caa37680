#pragma once

#include "models/figures/jobs.h"

namespace qs {

// JSON is read and changed here as text. QJsonDocument would round long numbers and sort the keys.

/// A field of an object, or an element of an array with its place as the key.
struct JsonMember {
    QString key;
    /// With its key.
    QStringView whole;
    QStringView value;
};

/// What is wrong and where, as in `line 2, column 7: expected ":"`. Empty for valid JSON.
QString whyNotJson(QStringView text);
QString jsonString(const QString& text);

// These take valid JSON, and their views point into it.

QString textOfJsonString(QStringView json);
/// None for a value that is not an object or an array.
std::vector<JsonMember> jsonMembers(QStringView json);
/// Null if there is no such field.
QStringView jsonValueAt(QStringView json, const FieldPath& path);
/// Sets a field, or removes it if the value is empty. Every other character stays. Objects on the way are added.
/// Throws an Error if the path leads into a plain value or past the end of an array.
QString withJsonValue(QStringView json, const FieldPath& path, const QString& value);

} // namespace qs
