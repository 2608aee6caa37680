#pragma once

#include "models/monitor/fleet.h"

namespace qs {

/// The sources' verdicts, worst first.
struct FleetVerdict {
    struct OfSource {
        SourceView* monitor = nullptr;
        Verdict verdict;

        bool isFailing() const { return verdict.health >= Health::Unknown; }
    };

    /// The preferred source leads unless a failing one has worse health.
    explicit FleetVerdict(const Fleet& fleet, const SourceView* preferred = nullptr);

    /// The first one's verdict, as a sentence. Its detail names the other sources that fail, but beside a list of
    /// incidents only those that have none.
    Verdict lead(bool isBesideIncidents = false) const;

    std::vector<OfSource> sources;

private:
    bool m_isAboutAll;
};

} // namespace qs
