#pragma once

#include "models/figures/sample.h"
#include "models/stores/growthmeter.h"
#include "models/stores/pacedquery.h"

namespace qs {

/// Reads how many ids MySQL's AUTO_INCREMENT columns have used: of the queue tables, and of those named like them.
class AutoIncrementReader
{
public:
    void prepare(Round& round, const QStringList& queueTables);

    const Reading<std::vector<SequenceUse>>& sequences(std::vector<BlindSpot>& blindSpots) const;

private:
    PacedQuery<std::vector<SequenceUse>> m_query{Purpose::Detail, 10s, 0.03};
    QHash<QString, GrowthMeter> m_growth;
};

} // namespace qs
