#include "app/serve/publicfleet.h"

#include "models/monitor/sourcemonitor.h"

namespace qs {

PublicFleet::PublicFleet(const Fleet& watched) : Fleet(watched.config(), {.isPublic = true, .polls = false})
{
    for (const SourceView* monitor : watched.monitors())
        addMonitor(monitor->source(), config()).mirror(dynamic_cast<const SourceMonitor&>(*monitor));
}

} // namespace qs
