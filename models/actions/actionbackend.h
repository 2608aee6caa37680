#pragma once

#include "models/figures/serverstats.h"
#include "models/stores/postgres/actions/steprunner.h"
#include "models/stores/route.h"
#include "models/stores/sql/undo/servercopy.h"

namespace qs {

/// One connection's worth of planning and running actions, on one kind of store.
class ActionBackend
{
public:
    virtual ~ActionBackend() = default;

    virtual ServerInfo server() = 0;
    /// Only the operations on jobs need to tell a server from its copies.
    virtual ServerCopy serverCopy() { return {}; }
    /// The actions that may apply here.
    virtual std::vector<ActionId> candidates() = 0;
    /// Adds the checks and steps of the plan's request. An Error refuses it.
    virtual void plan(Plan& plan) = 0;
    /// Throws an Error if another operator is at work.
    virtual void takeTurn(const std::stop_token& cancel) = 0;
    virtual void measureBefore(const Plan& plan) = 0;
    virtual void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) = 0;
    virtual std::vector<Measurement> proof() = 0;
    /// Adds what the run got done, however it ended.
    virtual void addOutcome(Result& /*result*/) const {}

    /// Ends a long search while planning.
    std::stop_token stopPlanning;
    /// Holds the tunnel open, if there is one.
    std::unique_ptr<Route> route;
};

} // namespace qs
