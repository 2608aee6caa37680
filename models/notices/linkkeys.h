#pragma once

#include "models/notices/routing.h"

namespace qs {

/// Makes and checks the keys in the links of notices. Keys come from a secret that only this process knows, and an
/// incident keeps a digest of each. So a key outlasts a restart, though no file holds it or anything that makes it.
class LinkKeys
{
public:
    /// The token of `serve`, if it has one, goes into each digest, so that changing it ends every link.
    explicit LinkKeys(const QString& token);

    /// The same while this process runs, so that a retry repeats its notice.
    IncidentLink linkTo(const TrackedIncident& incident) const;
    /// Makes the link open the incident.
    void admit(const IncidentLink& link, TrackedIncident& incident) const;
    /// The incident that admits it, however long ago that ended; null if none does.
    const TrackedIncident* openedBy(const IncidentLink& link, const std::vector<TrackedIncident>& incidents) const;

private:
    QString keyDigest(const IncidentLink& link) const;

    QByteArray m_token;
    QByteArray m_secret;
};

} // namespace qs
