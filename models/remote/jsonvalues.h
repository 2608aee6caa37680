#pragma once

#include "models/figures/reading.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonObject>
#include <QMap>

#include <utility>

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Names the fields of a struct that its JSON has. One that is missing there gets its default.
#define QS_JSON_FIELDS(Type, ...)                                                                                      \
    template <typename Visit>                                                                                          \
    void forEachField(std::type_identity<Type>, Visit visit)                                                           \
    {                                                                                                                  \
        QS_RESCAN(QS_VISIT_FIELDS(Type, __VA_ARGS__))                                                                  \
    }

/// The same, with the members that these rows of the table of figures name.
#define QS_JSON_FIGURES_AND_FIELDS(Type, rows, ...)                                                                    \
    template <typename Visit>                                                                                          \
    void forEachField(std::type_identity<Type>, Visit visit)                                                           \
    {                                                                                                                  \
        for (const auto& row : rows)                                                                                   \
            row.withMember([&](auto member) { visit(row.protocolName ? row.protocolName : row.id, member); });         \
        QS_RESCAN(QS_VISIT_FIELDS(Type, __VA_ARGS__))                                                                  \
    }

/// An enum is kept by number. Its values are used as indexes, so one that is past the last is refused.
#define QS_JSON_ENUM(Type, last)                                                                                       \
    inline void requireKnownValue(std::type_identity<Type>, int number)                                                \
    {                                                                                                                  \
        if (number < 0 || number > static_cast<int>(Type::last))                                                       \
            throw qs::Error("a value of " #Type " is not known");                                                      \
    }

// A macro cannot call itself, so each scan takes one field and leaves the call for the next. That allows 64 fields.
#define QS_VISIT_FIELDS(Type, field, ...)                                                                              \
    visit(#field, &Type::field);                                                                                       \
    __VA_OPT__(QS_VISIT_LATER QS_NO_ARGUMENTS(Type, __VA_ARGS__))
#define QS_VISIT_LATER() QS_VISIT_FIELDS
#define QS_NO_ARGUMENTS ()
#define QS_RESCAN(...) QS_RESCAN_16(QS_RESCAN_16(QS_RESCAN_16(QS_RESCAN_16(__VA_ARGS__))))
#define QS_RESCAN_16(...) QS_RESCAN_4(QS_RESCAN_4(QS_RESCAN_4(QS_RESCAN_4(__VA_ARGS__))))
#define QS_RESCAN_4(...) QS_RESCAN_1(QS_RESCAN_1(QS_RESCAN_1(QS_RESCAN_1(__VA_ARGS__))))
#define QS_RESCAN_1(...) __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)

namespace qs {

QS_JSON_ENUM(Quality, NotApplicable)

template <typename T, template <typename...> typename Template>
inline constexpr bool isInstanceOf = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool isInstanceOf<Template<Arguments...>, Template> = true;

/// A QHash, whose keys must be text, is an object. Any other map is a list of pairs.
template <typename T>
QJsonValue encodeValue(const T& value)
{
    if constexpr (std::is_same_v<T, QString>) {
        // Text that was cut short may end in half a character, which other parsers refuse.
        return value.isValidUtf16() ? value : QString::fromUtf8(value.toUtf8());
    } else if constexpr (std::is_same_v<T, bool> || std::is_floating_point_v<T> || std::is_same_v<T, QJsonValue>) {
        return value;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return static_cast<qint64>(value);
    } else if constexpr (std::is_same_v<T, Seconds>) {
        return value.count();
    } else if constexpr (std::is_same_v<T, Instant>) {
        return epochSeconds(value);
    } else if constexpr (isInstanceOf<T, std::optional>) {
        return value ? encodeValue(*value) : QJsonValue();
    } else if constexpr (isInstanceOf<T, std::pair>) {
        return QJsonArray{encodeValue(value.first), encodeValue(value.second)};
    } else if constexpr (isInstanceOf<T, QMap>) {
        return encodeValue(value.toStdMap());
    } else if constexpr (isInstanceOf<T, QHash>) {
        QJsonObject object;
        for (auto entry = value.begin(); entry != value.end(); ++entry)
            object.insert(entry.key(), encodeValue(entry.value()));
        return object;
    } else if constexpr (std::ranges::range<T>) {
        QJsonArray list;
        for (const auto& each : value)
            list.append(encodeValue(each));
        return list;
    } else if constexpr (isInstanceOf<T, Reading>) {
        if (!value.isKnown())
            return QJsonObject{{"quality", encodeValue(value.quality())}, {"reason", encodeValue(value.reason())}};
        QJsonObject object{{"quality", encodeValue(value.quality())},
                           {"value", encodeValue(value.value())},
                           {"at", encodeValue(value.readAt())}};
        if (const auto margin = value.margin())
            object.insert("margin", *margin);
        return object;
    } else {
        QJsonObject object;
        forEachField(std::type_identity<T>(), [&](const char* name, auto field) {
            object.insert(QLatin1String(name), encodeValue(value.*field));
        });
        return object;
    }
}

inline const QJsonValue& requireJsonType(const QJsonValue& json, QJsonValue::Type type)
{
    if (json.type() != type)
        throw Error("the message is not that of Queuescope's protocol: a value is missing, or has the wrong type");
    return json;
}

/// Throws an Error if it is not what encodeValue() makes of a T.
template <typename T>
T decodeValue(const QJsonValue& json)
{
    if constexpr (std::is_same_v<T, QJsonValue>) {
        return json;
    } else if constexpr (std::is_same_v<T, QString>) {
        return requireJsonType(json, QJsonValue::String).toString();
    } else if constexpr (std::is_same_v<T, bool>) {
        return requireJsonType(json, QJsonValue::Bool).toBool();
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(requireJsonType(json, QJsonValue::Double).toDouble());
    } else if constexpr (std::is_integral_v<T>) {
        // Qt gives the fallback for anything but a whole number.
        if (json.toInteger(0) != json.toInteger(1) || !std::in_range<T>(json.toInteger()))
            throw Error("a number is not whole, or is out of range");
        return static_cast<T>(json.toInteger());
    } else if constexpr (std::is_enum_v<T>) {
        const int number = decodeValue<int>(json);
        requireKnownValue(std::type_identity<T>(), number);
        return static_cast<T>(number);
    } else if constexpr (std::is_same_v<T, Seconds> || std::is_same_v<T, Instant>) {
        return T(bounded(Seconds(decodeValue<double>(json))));
    } else if constexpr (isInstanceOf<T, std::optional>) {
        return json.isNull() ? T() : T(decodeValue<typename T::value_type>(json));
    } else if constexpr (isInstanceOf<T, std::pair>) {
        return {decodeValue<std::remove_const_t<typename T::first_type>>(json[0]),
                decodeValue<typename T::second_type>(json[1])};
    } else if constexpr (isInstanceOf<T, QMap>) {
        return T(decodeValue<decltype(T().toStdMap())>(json));
    } else if constexpr (isInstanceOf<T, QHash>) {
        const QJsonObject object = requireJsonType(json, QJsonValue::Object).toObject();
        T hash;
        for (auto entry = object.begin(); entry != object.end(); ++entry)
            hash.insert(entry.key(), decodeValue<typename T::mapped_type>(entry.value()));
        return hash;
    } else if constexpr (std::ranges::range<T>) {
        const QJsonArray list = requireJsonType(json, QJsonValue::Array).toArray();
        T all;
        for (const auto& each : list)
            all.insert(all.end(), decodeValue<typename T::value_type>(each));
        return all;
    } else if constexpr (isInstanceOf<T, Reading>) {
        const auto quality = decodeValue<Quality>(json[u"quality"]);
        if (quality >= Quality::Unavailable) {
            const auto reason = decodeValue<QString>(json[u"reason"]);
            return quality == Quality::NotApplicable ? T::notApplicable(reason) : T::unavailable(reason);
        }
        using Value = std::remove_cvref_t<decltype(T().value())>;
        return T(decodeValue<Value>(json[u"value"]), quality, decodeValue<Instant>(json[u"at"]))
            .withMargin(json[u"margin"].toDouble());
    } else {
        const QJsonObject object = requireJsonType(json, QJsonValue::Object).toObject();
        T value{};
        forEachField(std::type_identity<T>(), [&]<typename Field>(const char* name, Field T::*field) {
            if (const QJsonValue given = object.value(QLatin1String(name)); !given.isUndefined())
                value.*field = decodeValue<Field>(given);
        });
        return value;
    }
}

} // namespace qs
