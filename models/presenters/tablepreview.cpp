#include "models/presenters/tablepreview.h"

#include "models/presenters/tables.h"

#include <stop_token>

namespace qs {

TablePreview previewTable(const Source& source, const Proposal& proposal, Seconds interval, const std::stop_token& stop)
{
    try {
        QString toml = "[[system]]\n";
        for (const auto& [key, value] : proposal.toToml(source.name))
            toml += say("%1 = %2\n", key, value);
        const auto store = source.openStore({parseConfig(toml, "the description", {}).systems.front()}, stop);
        // The first also pays for connecting.
        store->poll();
        store->rest(300ms);
        const Sample sample = store->poll();
        if (!sample.isConnected() || sample.tables.empty() || !sample.tables.front().error.isEmpty())
            return {{}, whyBlind(sample)};

        Table queues = queueTable(sample);
        const double share = sample.cost.thisPoll / interval;
        return {queues,
                say("A poll took %1 of server time: %2% of a core at one every %3.%4 %5",
                    formatDuration(sample.cost.thisPoll), QString::number(share * 100, 'f', 2),
                    formatDuration(interval),
                    share > Budget::share ? " That is over the budget, so it will be counted less often." : "",
                    whyBlind(sample)),
                true};
    } catch (const Error& error) {
        return {{}, error.message()};
    }
}

} // namespace qs
