#pragma once

#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// One table's queues: which there are, and the best figures for each.
class QueueReader
{
public:
    explicit QueueReader(std::unique_ptr<JobCounter> counter) : m_counter(std::move(counter)) {}

    /// `related` is about the tables beside it too, and `stats` has the table's own rates.
    void prepare(Round& round, const QueueTable& table, const Changes& own, const Changes& related,
                 const TableStats& stats);

    struct Queues {
        std::vector<QueueStats> listed;
        /// The figures of a queue that is not among them.
        QueueStats absent;
    };
    /// With unknown figures where they cannot be read; notes that in the table's stats and as blind spots.
    Queues queues(const QueueTable& table, Instant now, TableStats& stats, std::vector<BlindSpot>& blindSpots);

    /// These have jobs in a state that is not counted here.
    void noteQueues(const QueueTable& table, const QStringList& names, Instant now);

    /// The queues that have been counted, with their ids and nothing explained.
    std::vector<QueueStats> latest(const QueueTable& table, const Round& round) const;

    const JobCounter& counter() const { return *m_counter; }

private:
    struct Listed {
        QueueStats stats;
        bool internal = false;
    };
    struct QueueList {
        std::map<QString, Listed> queues;
        bool isComplete = false;
    };

    static Query<QueueList> listQuery(const QueueTable& table);
    bool listIsComplete() const { return m_list.answer().isKnown() && m_list.answer()->isComplete; }
    const Listed* listed(const QString& name) const;
    QStringList knownQueues(const QueueTable& table) const;
    bool hasLeft(const QString& name, Instant now) const;
    void noteSeen(const Counted& counted, Instant now);

    std::unique_ptr<JobCounter> m_counter;
    PacedQuery<QueueList> m_list{Purpose::Count};
    /// The last list that could be read, so that queues stay while their table is locked.
    std::map<QString, Listed> m_listed;
    /// Where nothing lists the queues, one that has drained stays for a while instead of flickering.
    std::map<QString, Instant> m_lastSeen;
};

} // namespace qs
