#pragma once

#include "models/figures/units.h"

#include <QJsonObject>
#include <QStringList>

namespace qs::test {

/// One thing that happens to the application. Only some of its fields are set.
struct LabStep {
    /// After the fault's start.
    Seconds at{};
    QJsonObject knobs;
    /// It runs in sessions that have this application name, and that stay open.
    QString sql;
    QString who;
    int copies = 1;
    bool isPooled = false;
    /// "start", "stop", "restart", "freeze" or "kill-every-5s".
    QString worker;
    /// "stop".
    QString pooler;
};

/// A fault, or a healthy look-alike, from a file in this folder.
struct LabCase {
    /// Health is watched for this long before the first step, and then the fault.
    static constexpr Seconds healthyFor = 24s;
    static constexpr Seconds faultyFor = 38s;
    /// A cold watch begins this long after the fault, and lasts as `check --for 30s` does.
    static constexpr Seconds coldAfter = 14s;

    QString name;
    QString system;
    /// It was not run until the explanation was finished.
    bool isHeldOut = false;
    /// Empty for a healthy case.
    QStringList says;
    /// Why the product is known to get it wrong.
    QString knownMiss;
    bool isCold = false;
    bool isPooled = false;
    /// It keeps the processor busy, so its server gives way to the other cases'.
    bool isHeavy = false;
    int orders = 0;
    QString setup;
    QJsonObject before;
    std::vector<LabStep> steps;

    QString recordingName() const { return "lab-" + name; }
};

/// Those whose "tuned/NAME" or "held-out/NAME" matches QUEUESCOPE_LAB_CASES; without it, all.
std::vector<LabCase> selectedLabCases();

} // namespace qs::test
