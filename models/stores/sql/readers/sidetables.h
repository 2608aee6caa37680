#pragma once

#include "models/stores/sql/readers/queuereader.h"

namespace qs {

/// One table's share of a poll.
struct TableFigures {
    const QueueTable* table = nullptr;
    TableStats stats;
    QueueReader::Queues queues;
};

/// For a store that has no dead tuples, vacuum or sessions to show.
TableStats statsWithoutCounters(const QString& system, const QString& name);

/// Adds the tables to the sample, and each queue once, with the figures of its side tables added in.
/// Side tables follow their main one.
void addTables(std::vector<TableFigures> tables, Sample& sample);

} // namespace qs
