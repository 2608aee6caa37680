#pragma once

#include "models/stores/postgres/counting/pgcounter.h"
#include "models/stores/sql/readers/timesreader.h"

namespace qs {

/// Chooses the rows that a TimesReader reads. In a large table those are the pages where jobs were lately seen and a
/// sample of the others, and each row is weighed by the pages that it stands for.
class TimedPages
{
public:
    void prepare(Round& round, TimesReader& times, const QueueTable& table, const Changes& changes,
                 const PgCounter& counter);

private:
    std::vector<PagePiece> nextPieces(const TableSize& size, bool isCostly);
    Query<TimesReader::Found> query(const TimesReader& times, const QueueTable& table, const PgCounter& counter,
                                    const TableSize& size);
    void noteSample(TimesReader::Found& found, const DbRows& rows, const std::vector<PagePiece>& pieces);

    PageMap m_map;
    bool m_isFrugal = false;
    std::map<RelationId, qint64> m_sizes;
    QRandomGenerator m_random = QRandomGenerator::securelySeeded();
};

} // namespace qs
