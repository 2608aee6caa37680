#pragma once

#include "models/figures/units.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>
#include <optional>

// In reports and stored files, what is absent is null.
namespace qs {

template <typename T>
QJsonValue orNull(const std::optional<T>& value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

inline QJsonValue orNull(const std::optional<Seconds>& span)
{
    return span ? std::round(span->count() * 1e5) / 1e5 : QJsonValue();
}

inline QJsonValue orNull(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

template <typename Items, typename Convert>
QJsonArray arrayOf(const Items& items, Convert convert)
{
    QJsonArray array;
    for (const auto& item : items)
        array << convert(item);
    return array;
}

} // namespace qs
