#pragma once

#include "models/config/config.h"
#include "models/plans/plan.h"
#include "models/plans/progress.h"
#include "models/stores/libraryhooks.h"
#include "models/stores/route.h"
#include "models/stores/storesession.h"

namespace qs {

struct ActionSetup {
    const Config& config;
    LibraryHooks libraries;
    /// The targets that the rules offer a kind of action for. A bare kind must never reach a bystander.
    QStringList (*blamedTargets)(const Sample&, const Config&, const QString& kind) = nullptr;
    bool willWrite = false;
    /// Ends a long search while planning.
    std::stop_token stopPlanning;
    /// It holds the tunnel open, if there is one.
    std::shared_ptr<Route> route;
};

struct Action;

/// A direct connection on which actions are planned, or one is run. Each driver has its own.
class ActionConnection
{
public:
    explicit ActionConnection(ActionSetup setup) : setup(std::move(setup)) {}
    virtual ~ActionConnection() = default;

    virtual ServerInfo server() = 0;
    /// Refuses the plan if this connection cannot, or should not, run it.
    virtual void check(const Action&, Plan&) {}
    /// Throws an Error if another operator is at work.
    virtual void takeTurn(const std::stop_token& /*cancel*/) {}

    const ActionSetup setup;
};

/// One action, from its plan to its proof.
class Task
{
public:
    virtual ~Task() = default;

    /// Those that it would help, or with `undo` could be undone for.
    virtual QStringList targets(const ActionRequest&) { return {}; }
    /// Adds the checks and steps of the plan's request. An Error refuses it.
    virtual void plan(Plan& plan) = 0;
    virtual void measureBefore(const Plan&) {}
    virtual void run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink) = 0;
    virtual std::vector<Measurement> proof() { return {}; }
    /// Adds what the run got done, however it ended.
    virtual void addOutcome(Result&) const {}

protected:
    /// Plans the request's target, or else every one, and joins their summaries.
    void planTargets(Plan& plan, const std::function<void(const QString& target)>& planOne);
};

/// The only kind of code that writes to a store. A driver or a library offers it, for one kind of store.
struct Action {
    /// The order to apply them in.
    enum Stage { Server, Migration, Indexes, Upgrade };

    QString kind;
    /// The keys of --set that it takes, beside `role`.
    QStringList settings;
    Stage stage = Server;
    /// Without, it works while another action is waiting for the session that it ends.
    bool isExclusive = true;
    /// It relies on a session's lock or settings.
    bool needsOwnSession = true;
    /// It is among those that apply even while it has no step, as when it waits for a setting.
    bool isListedWithoutSteps = false;
    /// It gets a connection of the driver that it was offered for.
    std::function<std::unique_ptr<Task>(ActionConnection&)> start;
};

/// For Action::start.
template <typename OwnTask, typename Connection, typename... Arguments>
auto startsTask(Arguments... arguments)
{
    return [=](ActionConnection& connection) -> std::unique_ptr<Task> {
        return std::make_unique<OwnTask>(dynamic_cast<Connection&>(connection), arguments...);
    };
}

/// Both have their values in `before`.
std::vector<Measurement> compared(std::vector<Measurement> before, const std::vector<Measurement>& after);

} // namespace qs
