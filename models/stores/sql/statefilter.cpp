#include "models/stores/sql/statefilter.h"

namespace qs {

QString StateFilter::name() const
{
    return state == Waiting ? "ready" : state == Running ? "running" : "failed";
}

std::vector<StateFilter> StateFilter::allOf(const Layout& layout)
{
    std::vector<StateFilter> filters;
    for (const WaitingKind& kind : layout.waitingKinds())
        filters.push_back({Waiting, kind});
    if (layout.jobs.running)
        filters.push_back({Running, {layout.jobs.running.orElse({})}});
    if (layout.jobs.failed)
        filters.push_back({Failed, {layout.jobs.failed.orElse({})}});
    return filters;
}

} // namespace qs
