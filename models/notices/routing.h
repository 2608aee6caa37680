#pragma once

#include "models/config/noticesettings.h"
#include "models/notices/incidenttracker.h"

namespace qs {

/// Whether the webhook's lists of sources and queues take in the incident.
bool isRoutedTo(const Webhook& webhook, const TrackedIncident& incident);

/// What opens an incident, in the window or in a browser.
struct IncidentLink {
    /// Digests of the source's key and of the alert's id.
    QString source;
    QString alert;
    /// For a browser. It stands in the fragment, which reaches no server's or proxy's log.
    QString key;

    static IncidentLink of(const TrackedIncident& incident);
    /// Empty unless the address is one that under() made.
    static std::optional<IncidentLink> in(const QUrl& address);
    QUrl under(QUrl serveAddress) const;
};

} // namespace qs
