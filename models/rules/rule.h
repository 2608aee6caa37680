#pragma once

#include "models/config/rulesettings.h"
#include "models/explain/explainer.h"
#include "models/figures/bounds.h"
#include "models/figures/format.h"
#include "models/history/history.h"
#include "models/rules/finding.h"

#include <QHash>

#include <memory>

namespace qs {

/// How long a condition must last. A watch that has only just begun cannot have seen it last for long, so it asks for
/// half of its own length. What it finds that way is provisional.
struct HoldTimes {
    /// The time watched so far; empty for the full times.
    std::optional<Seconds> watch;
    Seconds interval{};

    /// For how long a condition must be seen.
    Seconds hold(Seconds usual) const { return watch ? std::clamp((*watch - interval) / 2, Seconds(0), usual) : usual; }
    /// For a limit on an age or a window, which a moment's wait must never reach.
    Seconds fit(Seconds usual) const { return std::max(hold(usual), std::min<Seconds>(usual, 1s)); }
};

Limits limitsOf(const RuleSettings& settings, const Subject& subject);

/// How a figure stands to a subject's limits: over them, under them, or not shown to be either.
struct Level {
    std::optional<Severity> severity;
    bool isUnknown = false;
};

/// All that a rule may look at.
struct RuleInput {
    const History& history;
    const RuleSettings& settings;
    HoldTimes holdTimes;
    /// This rule's open alerts.
    QHash<Subject, Severity> open;
    std::shared_ptr<Explainer> explainer = std::make_shared<Explainer>(history);
    /// When someone last changed jobs through Queuescope.
    Instant actedAt;

    const Sample& sample() const { return history.latest(); }
    /// Throws if the sample lacks it.
    const TableStats& tableOf(const QueueStats& queue) const;
    Freshness freshness() const { return {sample().at, holdTimes.interval}; }
    template <Figure T>
    Bounds<T> bounds(const Reading<T>& reading) const
    {
        return {reading, freshness()};
    }
    Limits limits(const Subject& subject) const { return limitsOf(settings, subject); }
    bool isOpen(const Subject& subject) const { return open.contains(subject); }
    /// Compares a figure with the subject's limits. A level once reached holds until the figure is a fifth below it.
    std::optional<Severity> level(const Subject& subject, double figure) const;
    /// As far as a reading proves it.
    template <Figure T>
    Level level(const Subject& subject, const Reading<T>& reading) const
    {
        const auto plain = [](const std::optional<T>& end) {
            return end ? std::optional(plainNumber(*end)) : std::nullopt;
        };
        const Bounds<T> proven = bounds(reading);
        return levelBetween(subject, plain(proven.lowest()), plain(proven.highest()));
    }
    Level levelBetween(const Subject& subject, std::optional<double> lowest, std::optional<double> highest) const;
};

/// How a rule stands in the list of what was checked.
struct CheckText {
    /// What is true when it passes, as a sentence.
    QString passed;
    /// The verdict says so while such a check is unknown.
    bool isImportant = false;
};

/// What a rule judges.
enum class RuleScope {
    /// Rows of the queue tables, which a standby that is behind shows as they once were.
    Jobs,
    /// The same, by the server's statistics.
    JobStatistics,
    /// The server itself, by its statistics.
    ServerStatistics,
    /// Any server that shows its sessions.
    Server,
    /// Holds on any store, however old its rows.
    Source,
};

struct Rule {
    QString id;
    RuleSettings defaults;
    /// The words that follow its thresholds, as in "5,000 dead tuples".
    QString measure;
    /// How long it must stay clear before its alert closes.
    Seconds linger = 6s;
    Outcome (*judge)(const RuleInput&) = nullptr;
    RuleScope scope = RuleScope::Jobs;
    CheckText check;
};

} // namespace qs
