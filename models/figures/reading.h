#pragma once

#include "models/figures/units.h"

#include <optional>
#include <type_traits>
#include <utility>

namespace qs {

/// The history file stores these by number.
enum class Quality { Exact, Estimate, AtLeast, Unavailable, NotApplicable };

/// The reason of a reading that has had no answer yet.
constexpr QStringView notReadReason = u"not read yet";

/// A count, an age or a rate.
template <typename T>
concept Figure = std::is_same_v<T, qint64> || std::is_same_v<T, double> || std::is_same_v<T, Seconds>;

template <Figure T>
double plainNumber(T figure)
{
    if constexpr (std::is_same_v<T, Seconds>)
        return figure.count();
    else
        return static_cast<double>(figure);
}

/// A figure that says how far it can be trusted and when it was read, so that "unknown" cannot pass for zero.
template <typename T>
class Reading
{
public:
    Reading() = default;
    Reading(T value, Quality quality, Instant readAt = clockNow())
        : m_value(std::move(value)), m_quality(quality), m_readAt(readAt)
    {
    }

    static Reading exact(T value) { return {std::move(value), Quality::Exact}; }
    static Reading estimate(T value) { return {std::move(value), Quality::Estimate}; }
    static Reading atLeast(T value) { return {std::move(value), Quality::AtLeast}; }
    static Reading unavailable(const QString& reason) { return {Quality::Unavailable, reason}; }
    static Reading notApplicable(const QString& reason) { return {Quality::NotApplicable, reason}; }

    bool isKnown() const { return m_value.has_value(); }
    bool isExact() const { return m_quality == Quality::Exact; }
    bool isLowerBound() const { return m_quality == Quality::AtLeast; }

    const T& value() const { return m_value.value(); }
    const T* operator->() const { return &value(); }
    /// For reading, showing and sorting. To judge a figure, ask its Bounds.
    const std::optional<T>& ifKnown() const { return m_value; }
    /// Not for figures, where it would turn "unknown" into a number.
    T valueOr(T fallback) const
    {
        static_assert(!Figure<T>, "an unknown figure is not a number: ask its Bounds what it proves");
        return m_value.value_or(std::move(fallback));
    }
    Quality quality() const { return m_quality; }
    const QString& reason() const { return m_reason; }
    Instant readAt() const { return m_readAt; }

    /// How far an estimate can be from the truth, where that is known.
    std::optional<double> margin() const { return m_margin > 0 ? std::optional<double>(m_margin) : std::nullopt; }
    Reading withMargin(double margin) const
    {
        Reading marked = *this;
        marked.m_margin = static_cast<float>(margin);
        return marked;
    }

private:
    Reading(Quality quality, QString reason) : m_quality(quality), m_reason(std::move(reason)) {}

    std::optional<T> m_value;
    Quality m_quality = Quality::Unavailable;
    float m_margin = 0;
    QString m_reason;
    Instant m_readAt;
};

using Count = Reading<qint64>;
using Age = Reading<Seconds>;
/// Events per second.
using Rate = Reading<double>;

} // namespace qs
