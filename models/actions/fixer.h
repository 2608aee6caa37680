#pragma once

#include "models/actions/action.h"
#include "models/stores/endpoint.h"

namespace qs {

class UndoStore;

/// Plans and runs actions on one database, each time on a direct connection of its own. Never use it on the GUI thread.
class Fixer
{
public:
    Fixer(Place place, Access access, bool readOnly, Config config)
        : m_place(std::move(place)), m_access(std::move(access)), m_readOnly(readOnly), m_config(std::move(config))
    {
    }

    /// Makes it refuse any database but the one with this ServerInfo::identity.
    void requireIdentity(const QString& identity) { m_identity = identity; }

    /// The plans of whatever applies, in the order to apply them. Changes nothing.
    std::vector<Plan> applicable() const;
    /// Changes nothing. Throws an Error if it cannot connect.
    Plan plan(const ActionRequest& request, const std::stop_token& stop = {}) const;
    /// Checks again, and runs only what was confirmed. Whatever goes wrong is in the result.
    Result apply(const Plan& confirmed, const std::stop_token& cancel, const ProgressSink& sink) const;
    /// The operations on jobs that have run on this server. Throws an Error if it cannot connect.
    UndoStore jobRuns() const;

private:
    std::unique_ptr<ActionConnection> open(const QString& role, bool willWrite, const std::stop_token& stop = {}) const;
    /// Adds to a plan that has its request. Returns the task that made it; null if it was refused before there was one.
    std::unique_ptr<Task> planOn(ActionConnection& connection, Plan& plan) const;

    Place m_place;
    Access m_access;
    bool m_readOnly;
    Config m_config;
    QString m_identity;
};

} // namespace qs
