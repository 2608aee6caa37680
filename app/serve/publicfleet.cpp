#include "app/serve/publicfleet.h"

#include "models/monitor/redaction.h"
#include "models/monitor/sourcemonitor.h"

namespace qs {

PublicFleet::PublicFleet(const Fleet& watched) : Fleet(watched.config(), {.isPublic = true, .polls = false})
{
    for (const SourceView* monitor : watched.monitors()) {
        SourceMonitor& copy = addMonitor(monitor->source(), config());
        connect(monitor, &SourceView::updated, &copy, [monitor, &copy] {
            if (monitor->latest().at == copy.latest().at)
                return emit copy.updated();
            copy.accept(publicPartOf(monitor->latest()));
        });
    }
}

} // namespace qs
