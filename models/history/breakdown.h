#pragma once

#include "models/figures/units.h"

#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>

namespace qs {

/// A total over time, split into named parts. It stays small enough to be kept with an alert, however long that lasts.
struct Breakdown {
    static constexpr qsizetype mostColumns = 96;
    static constexpr qsizetype mostNames = 7;
    /// The name of all that is not told apart.
    static inline const QString rest = "other";

    using Parts = QMap<QString, double>;
    /// Gives nothing for a time that was not seen.
    using Measure = std::function<std::optional<Parts>(TimeRange)>;

    Instant from;
    Seconds step{};
    QStringList names;
    /// One for each step, with a value for the first so many names. Empty for a time that was not seen.
    QList<QList<double>> columns;

    bool isBegun() const { return step > 0s; }
    /// When a column was complete.
    Instant endOf(qsizetype column) const { return from + step * static_cast<double>(column + 1); }
    /// Measures each whole step up to that time, and makes the steps longer to stay within its size.
    void extend(Instant until, const Measure& measure);

private:
    void append(const std::optional<Parts>& parts);
    void doubleStep();
    /// Folds the smallest parts into the rest until few enough names are left.
    void limitNames();
};

} // namespace qs
