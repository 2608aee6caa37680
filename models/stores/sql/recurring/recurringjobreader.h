#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/recurring/lateness.h"

namespace qs {

/// Runs a description's `schedule_list`.
class RecurringJobReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    /// With what is known of the library's schedulers, and when that was read.
    const Reading<RecurringJobs>& judged(std::vector<PeriodicTask> schedulers, Instant schedulersAt);
    const Pacer& query() const { return m_list; }

private:
    struct List {
        std::vector<ScheduleFacts> schedules;
        QString whyPartial;
        QString sql;
        Instant serverTime;
    };
    /// The runs that watching has seen, for a library that stores only the last.
    struct SeenRuns {
        Instant last;
        RunPattern pattern;
    };

    static Query<List> listQuery(const QueueTable& table);
    void learnPatterns(List& list);

    PacedQuery<List> m_list{Purpose::Detail, 10s, 0.04};
    QHash<QString, SeenRuns> m_seenRuns;
    /// By name: since when a scheduler has been missing from the registry.
    QHash<QString, Instant> m_missingSince;
    Reading<RecurringJobs> m_judged;
    Instant m_schedulersAt;
};

} // namespace qs
