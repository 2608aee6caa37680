#include "app/demo/incidents.h"

#include "app/demo/workloads.h"

namespace qs {

const std::vector<Incident>& allIncidents()
{
    static const std::vector<Incident> incidents{
        {"subxact-overflow", "a scheduler opens one savepoint for each job",
         [](Stage& stage) { startSavepointPasses(stage, 2s); }},
    };
    return incidents;
}

const Incident& incidentNamed(const QString& name)
{
    QStringList names;
    for (const Incident& incident : allIncidents()) {
        if (incident.name == name)
            return incident;
        names << incident.name;
    }
    throw Error("--incident takes one of " + names.join(", "));
}

} // namespace qs
