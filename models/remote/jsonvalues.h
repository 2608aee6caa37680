#pragma once

#include "models/figures/reading.h"

#include <QHash>
#include <QMap>
#include <nlohmann/json.hpp>

/// Names the fields of a struct that its JSON has. One that is missing there gets its default.
#define QS_JSON_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

/// The same, with the members that these rows of the table of figures name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define QS_JSON_FIGURES_AND_FIELDS(Type, rows, ...)                                                                    \
    inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t)                                  \
    {                                                                                                                  \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                                       \
        for (const auto& row : rows)                                                                                   \
            row.withMember([&](auto member) {                                                                          \
                nlohmann_json_j[row.protocolName ? row.protocolName : row.id] = nlohmann_json_t.*member;               \
            });                                                                                                        \
    }                                                                                                                  \
    inline void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t)                                \
    {                                                                                                                  \
        const Type nlohmann_json_default_obj{};                                                                        \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__))                        \
        for (const auto& row : rows)                                                                                   \
            row.withMember([&](auto member) {                                                                          \
                nlohmann_json_t.*member = nlohmann_json_j.value(row.protocolName ? row.protocolName : row.id,          \
                                                                nlohmann_json_default_obj.*member);                    \
            });                                                                                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

/// An enum is kept by number. Its values are used as indexes, so one that is past the last is refused.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define QS_JSON_ENUM(Type, last)                                                                                       \
    inline void from_json(const nlohmann::json& in, Type& value)                                                       \
    {                                                                                                                  \
        const int number = in.get<int>();                                                                              \
        if (number < 0 || number > static_cast<int>(Type::last))                                                       \
            throw qs::Error("a value of " #Type " is not known");                                                      \
        value = static_cast<Type>(number);                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace nlohmann {

/// The library would cast any number, however large.
template <typename T>
struct adl_serializer<
    T, std::enable_if_t<std::is_same_v<T, int> || std::is_same_v<T, uint> || std::is_same_v<T, qint64>>> {
    static void to_json(json& out, T number) { out = static_cast<json::number_integer_t>(number); }
    static void from_json(const json& in, T& number)
    {
        if (!in.is_number_integer() || !std::in_range<T>(in.get<json::number_integer_t>()))
            throw qs::Error("a number is not whole, or is out of range");
        number = static_cast<T>(in.get<json::number_integer_t>());
    }
};

} // namespace nlohmann

namespace qs {
QS_JSON_ENUM(Quality, NotApplicable)
} // namespace qs

namespace nlohmann {

template <>
struct adl_serializer<QString> {
    static void to_json(json& out, const QString& text) { out = text.toStdString(); }
    static void from_json(const json& in, QString& text) { text = QString::fromStdString(in.get<std::string>()); }
};

template <>
struct adl_serializer<qs::Seconds> {
    static void to_json(json& out, qs::Seconds span) { out = span.count(); }
    static void from_json(const json& in, qs::Seconds& span) { span = qs::bounded(qs::Seconds(in.get<double>())); }
};

template <>
struct adl_serializer<qs::Instant> {
    static void to_json(json& out, qs::Instant at) { out = at.time_since_epoch(); }
    static void from_json(const json& in, qs::Instant& at) { at = qs::Instant(in.get<qs::Seconds>()); }
};

template <typename T>
struct adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value)
    {
        value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
    }
};

template <typename T>
struct adl_serializer<QHash<QString, T>> {
    static void to_json(json& out, const QHash<QString, T>& hash)
    {
        out = json::object();
        for (auto entry = hash.begin(); entry != hash.end(); ++entry)
            out[entry.key().toStdString()] = entry.value();
    }
    static void from_json(const json& in, QHash<QString, T>& hash)
    {
        for (auto entry = in.begin(); entry != in.end(); ++entry)
            hash.insert(QString::fromStdString(entry.key()), entry.value().get<T>());
    }
};

template <typename Key, typename T>
struct adl_serializer<QMap<Key, T>> {
    using Pairs = std::vector<std::pair<Key, T>>;
    static void to_json(json& out, const QMap<Key, T>& map) { out = Pairs(map.keyValueBegin(), map.keyValueEnd()); }
    static void from_json(const json& in, QMap<Key, T>& map)
    {
        for (const auto& [key, value] : in.get<Pairs>())
            map.insert(key, value);
    }
};

template <typename T>
struct adl_serializer<qs::Reading<T>> {
    static void to_json(json& out, const qs::Reading<T>& reading)
    {
        out["quality"] = reading.quality();
        if (!reading.isKnown()) {
            out["reason"] = reading.reason();
            return;
        }
        out["value"] = reading.value();
        out["at"] = reading.readAt();
        if (const auto margin = reading.margin())
            out["margin"] = *margin;
    }
    static void from_json(const json& in, qs::Reading<T>& reading)
    {
        const auto quality = in.at("quality").get<qs::Quality>();
        if (quality < qs::Quality::Unavailable) {
            reading = qs::Reading<T>(in.at("value").get<T>(), quality, in.at("at").get<qs::Instant>())
                          .withMargin(in.value("margin", 0.0));
        } else if (quality == qs::Quality::NotApplicable) {
            reading = qs::Reading<T>::notApplicable(in.at("reason").get<QString>());
        } else {
            reading = qs::Reading<T>::unavailable(in.at("reason").get<QString>());
        }
    }
};

} // namespace nlohmann
