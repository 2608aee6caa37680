#pragma once

#include "models/alerts/alertbook.h"

namespace qs {

Health healthOf(Severity severity);
QString healthName(Health health);

/// A source in one sentence.
struct Verdict {
    Health health = Health::Unknown;
    QString headline;
    /// What else is wrong, and what cannot be seen.
    QString detail;
    /// The first fix for the root cause, if it has one.
    QString action;
    /// Something is not seen that could hide trouble, whatever alerts there are besides.
    bool isInDoubt = false;
    /// That doubt is young, and of a kind that can end by itself. Only the process that polls knows this.
    bool mayPass = false;
    /// All that cannot be seen, the reasons for doubt first.
    std::vector<BlindSpot> blindSpots;
    /// What each rule made of the latest poll.
    std::vector<CheckResult> checks;
    /// The alert that the headline is about; empty if there is none.
    QString alertId;
    /// What it is about: that alert's, or the queue with the most failed jobs.
    Subject subject;
    /// The queue whose charts show it.
    std::optional<QueueId> queue;
};

/// A summary as a sentence. One that begins with its subject's name says what that is, since a name keeps its case.
QString asSentence(const QString& summary, const Subject& subject);

/// Why the source, or a queue of it, gave nothing to judge; empty if all did.
QString whyBlind(const Sample& sample);

Verdict verdictOf(const Sample& sample, const AlertBook& book);

} // namespace qs
