#pragma once

#include "app/serve/http.h"

namespace qs {

/// The page that a notice's link opens. It holds nothing about any source: its script asks for the incident.
class IncidentShell
{
public:
    /// Only with an API does the page say how to open the window on it.
    explicit IncidentShell(bool hasApi);

    QHttpServerResponse respond(HttpStatus status) const;

private:
    QByteArray m_html;
    QByteArray m_policy;
};

} // namespace qs
