#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/postgres/counting/indexplan.h"
#include "models/stores/postgres/counting/surveyquery.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// Only a table in trouble is worth many buffers.
bool isGenerous(const Round& round, const CountContext& context);

/// Reads from a large table's own pages what no index gives, or gives too slowly. It follows the flow of jobs: the
/// places where rows were lately written are read closely, and the table's counters tell whether those are all.
class PageSurveyor
{
public:
    struct Wanted {
        bool waiting = false;
        /// Only the jobs due later, for which an estimate now and then is enough.
        bool scheduled = false;
        bool running = false;
        bool failed = false;
        /// Where the ready jobs can be estimated from.
        std::optional<LastCount> lastCount;
        /// How to find the next jobs to run, whose pages are the next to change.
        std::optional<IndexWalk> firstJobs;
    };

    explicit PageSurveyor(int serverVersion) : m_namesEachRow(serverVersion < 140000) {}

    void prepare(Round& round, const CountContext& context, const TableSize& size, const QStringList& queues,
                 Wanted wanted);
    Counted figures(Instant now) const;
    bool hasStarted() const { return m_hasStarted; }
    /// Its last figures for the deepest queue's ready jobs were more than a bound.
    bool estimatesReady() const { return m_estimatesReady; }
    /// Conditions for the few stretches of pages in which running jobs were last seen.
    QStringList whereJobsRun() const;
    const PageMap& map() const { return m_map; }
    /// How many rows a page may have; empty where the server can scan a range of pages.
    std::optional<int> placesOnPage() const;
    QString failure() const { return m_partial.failure().isEmpty() ? m_whole.failure() : m_partial.failure(); }
    bool wasLocked() const { return (m_partial.failure().isEmpty() ? m_whole : m_partial).wasLocked(); }

private:
    void markGrowth(const TableSize& size);
    void offerWhole(Round& round, const CountContext& context, qint64 pages, const Wanted& wanted);
    void offerFirstPages(Round& round, const CountContext& context, const QStringList& queues, IndexWalk walk);
    Survey nextSurvey(qint64 pages, double share, bool generous, const Wanted& wanted, bool coversTable);
    std::vector<PagePiece> nextSweep(qint64 pages, qint64 generousPages, const Wanted& wanted) const;
    Query<Counted> queryFor(const Survey& survey, const CountContext& context);
    void learnFrom(const Survey& survey, const Survey::Found& found, const Reply& reply, std::optional<double> traffic);
    /// The new rows that were found account for what the table's counters show.
    bool followsFlow() const;

    bool m_namesEachRow;
    PageMap m_map;
    QRandomGenerator m_random = QRandomGenerator::securelySeeded();
    std::map<RelationId, qint64> m_sizes;

    PacedCount m_whole{Purpose::Detail};
    PacedCount m_partial{Purpose::Count};
    /// The partial survey with a sample of the rest, now and then, for scheduled, failed and expiring jobs.
    PacedCount m_sampled{Purpose::Detail, 1min};
    PacedQuery<bool> m_firstPages{Purpose::Detail, 5s, 0.05};

    std::map<qint64, qint64> m_runningPages;
    /// A backlog that has made the table grow lies beyond these.
    qint64 m_pagesWhenCalm = 0;
    bool m_sampledWaiting = false;
    /// The last exact count after which the flow was lost.
    double m_outdatedCountAt = 0;
    Seconds m_costOfPage = 30us;
    int m_surveys = 0;
    int m_lastOffset = 0;
    /// Running rows can lie anywhere, so every page is looked at once, from the last to the first.
    std::optional<qint64> m_sweptDownTo;
    bool m_hasSeenEveryPage = false;
    bool m_hasSeenJobsStart = false;
    /// Averages of the jobs a second that were found and that the counters show, and what a whole scan gave as their
    /// ratio: heartbeats and retries write rows too.
    double m_foundTraffic = 0;
    std::optional<double> m_countedTraffic;
    double m_usualRatio = 1;
    /// The last survey by itself accounted for the counters, whatever a burst before did to the averages.
    bool m_lastMatched = false;
    bool m_estimatesReady = false;
    bool m_hasStarted = false;
};

} // namespace qs
