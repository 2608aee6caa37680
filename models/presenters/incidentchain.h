#pragma once

#include "models/presenters/incidents.h"

namespace qs {

struct FindingBar {
    QString label;
    QString figure;
    /// From 0 to 1.
    double length = 0;
    /// It shows how things were before.
    bool isUsual = false;

    bool operator==(const FindingBar&) const = default;
};

/// One link of the chain of causes, with its picture.
struct ChainLink {
    /// "What moved", "Where the time goes" and so on.
    QString role;
    QString text;
    std::vector<FindingBar> bars;
    /// A payload field's value. It is only for a screen, and never for a file.
    QString deskValue;
};

/// Why an incident came about.
struct IncidentChain {
    explicit IncidentChain(const AlertGroup& incident);

    /// What the root's rule knows.
    QString cause;
    std::vector<ChainLink> links;
    /// What was ruled out and what was not measured, as sentences.
    QStringList asides;
};

} // namespace qs
