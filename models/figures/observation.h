#pragma once

#include "models/figures/units.h"

#include <QString>
#include <QStringList>

#include <optional>
#include <vector>

namespace qs {

/// One answer to one of the five questions about an incident.
struct Observation {
    enum Question { Hurt, Moved, Time, MadeOf, Changed };
    enum Unit { NoUnit, Number, PerSecond, Duration, Share };

    Question question = Hurt;
    /// As a clause.
    QString text;
    /// Of the lost time or jobs, what it accounts for.
    std::optional<double> share;
    std::optional<double> before;
    std::optional<double> now;
    /// Of `before` and `now`.
    Unit unit = NoUnit;
    /// A payload field's value. It is never stored or sent.
    QString deskValue;
};

/// What was measured about an incident.
struct Explanation {
    enum Blame { Nothing, Arrivals, Fetch, Handlers, Change };

    /// The leading chain of causes, as a clause. Empty if the measurements show none.
    QString lead;
    /// The same for all that suffer from one cause. Empty where only the term that moved is known.
    QString culprit;
    QString nextStep;
    /// What kind of thing the culprit is.
    Blame blames = Nothing;
    /// The lead ends with something that changed.
    bool namesChange = false;
    /// Best first.
    std::vector<Observation> findings;
    std::vector<Observation> ruledOut;
    /// The questions that could not be answered, each with the reason.
    QStringList unmeasured;
    /// When the figures left their usual level; empty if that was before the watch.
    std::optional<Instant> onset;
};

/// In the enum's order, as JSON spells them.
inline const QStringList questionNames{"hurt", "moved", "time", "made-of", "changed"};

} // namespace qs
