#pragma once

#include "app/demo/stage.h"

namespace qs {

/// One cause of trouble, staged for real on the demo's layouts.
struct Incident {
    /// The id of the rule that should name it.
    QString name;
    QString description;
    void (*stage)(Stage&) = nullptr;
};

const std::vector<Incident>& allIncidents();

/// Throws an Error that lists the names if there is no such incident.
const Incident& incidentNamed(const QString& name);

} // namespace qs
