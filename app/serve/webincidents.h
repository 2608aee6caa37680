#pragma once

#include "app/serve/http.h"
#include "models/monitor/fleet.h"

namespace qs {

/// Answers the script of a notice's page: with the public view of the one incident that its key opens, and by
/// acknowledging that one.
class WebIncidents : public QObject
{
public:
    WebIncidents(Notifier& notifier, const Fleet& publicFleet) : m_notifier(notifier), m_fleet(publicFleet) {}

    QHttpServerResponse answer(const QHttpServerRequest& request);

private:
    /// Drawn once for all who look at it.
    struct Body {
        std::optional<QString> html;
        Seconds keptUntil{};
    };

    QHttpServerResponse describe(const TrackedIncident& incident, SourceView& monitor);
    QHttpServerResponse acknowledge(const TrackedIncident& incident, const SourceView& monitor, const QByteArray& body);
    /// Empty while it is being drawn from the history file.
    std::optional<QString> bodyOf(const Alert& alert, SourceView& monitor);

    Notifier& m_notifier;
    const Fleet& m_fleet;
    /// By source and alert.
    std::map<std::pair<const SourceView*, QString>, Body> m_bodies;
};

} // namespace qs
