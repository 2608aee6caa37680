#pragma once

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

    /// Whether a question that no index serves is affordable.
    bool isScannable() const { return m_pages <= scannablePages; }

    /// Up to here one scan answers everything at each poll; 20 MB.
    static constexpr qint64 smallTablePages = 2500;
    /// Up to here a rarer scan answers what no index does; 100 MB.
    static constexpr qint64 scannablePages = 12'500;

private:
    struct TableSize {
        qint64 pages = 0;
        qint64 largestPartitionPages = 0;
        QSet<QString> largePartitions;
    };

    struct Listed {
        QueueStats stats;
        bool internal = false;
    };

    TableSize readSizeAndList(PgConnection& connection, const QueueTable& table, Sample& sample);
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
    qint64 m_pages = 0;

    Question<QueueFigures> m_scan{0.01};
    Question<QueueFigures> m_rareScan{0.005, 5s};
    Question<QueueFigures> m_probe{0.01};
    Question<QueueFigures> m_pageSample{0.005};
};

} // namespace qs
