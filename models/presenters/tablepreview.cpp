#include "models/presenters/tablepreview.h"

#include "models/presenters/tables.h"

namespace qs {

TablePreview tablePreview(const Sample& sample, Seconds interval)
{
    if (!sample.isConnected() || sample.tables.empty() || !sample.tables.front().error.isEmpty())
        return {{}, whyBlind(sample)};

    const double share = sample.tables.front().countCost / interval;
    return {queueTable(sample),
            say("A count took %1 of server time: %2% of a core at one every %3.%4 %5",
                formatDuration(sample.tables.front().countCost), QString::number(share * 100, 'f', 2),
                formatDuration(interval),
                share > sample.cost.allowedShare ? " That is over the budget, so it will be counted less often." : "",
                whyBlind(sample)),
            true};
}

} // namespace qs
