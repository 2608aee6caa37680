#pragma once

#include "models/stores/postgres/pagesample.h"
#include "models/stores/postgres/question.h"
#include "models/stores/postgres/tally.h"

#include <QSet>

namespace qs {

/// Reads one table's queues, by the cheapest means that its size allows.
class DepthReader
{
public:
    /// Adds the table's queues to the sample, with unknown figures if they cannot be read.
    void read(PgConnection& connection, const QueueTable& table, TableStats& stats, Sample& sample);

    /// Zeros if the last read would have met any queue that has jobs; otherwise unknown.
    QueueStats figuresOfAbsentQueue(const QueueTable& table, const TableStats& stats) const;
    /// Whether a question that no index serves is affordable.
    bool isScannable() const { return m_isScannable; }

private:
    struct Listed {
        QueueStats stats;
        bool internal = false;
    };

    void readList(PgConnection& connection, const QueueTable& table, Sample& sample);
    /// The queues that an index on their name can find.
    QStringList probedQueues(const QueueTable& table) const;
    void sampleAndProbeDeeper(PgConnection& connection, const QueueTable& table, const TableSize& size,
                              QueueFigures& figures);
    QueueFigures count(PgConnection& connection, const QueueTable& table, const TableSize& size);
    void countLarge(PgConnection& connection, const QueueTable& table, const TableSize& size, QueueFigures& figures);
    void addScan(const Reading<QueueFigures>& scan, const QueueTable& table, QueueFigures& figures);
    void addFigures(const Reading<QueueFigures>& found, QueueFigures& figures);
    QStringList knownQueues(const QueueTable& table) const;

    std::map<QString, Listed> m_listed;
    bool m_listIsComplete = false;
    /// Where nothing lists the queues, one that has drained stays for a while instead of flickering.
    std::map<QString, Seconds> m_lastSeen;
    QString m_failure;
    bool m_isScannable = true;
    std::optional<Instant> m_sawAllQueuesAt;
    qint64 m_sampledPages = fewestSampledPages;
    Question<TableSize> m_size = decltype(m_size)::seldom(0.003);
    Question<DbRows> m_list = decltype(m_list)::seldom(0.003);
    Question<QStringList> m_unindexed = decltype(m_unindexed)::seldom(0.001, 20s);

    Question<QueueFigures> m_scan{0.01};
    Question<QueueFigures> m_rareScan{0.005, 5s};
    Question<QueueFigures> m_probe{0.01, 0s, 400};
    Question<QueueFigures> m_deepProbe{0.005, 0s, 300};
    Question<QueueFigures> m_pageSample{0.005, 0s, 200};
};

} // namespace qs
