#include "models/figures/format.h"
#include "models/plans/journal.h"
#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

namespace {

constexpr auto idleLimitKind = "limit-idle-transactions";
constexpr Seconds usualIdleLimit = 5min;

/// Empty for no limit. The server takes a bare number as milliseconds.
std::optional<Seconds> idleLimitFrom(const QString& stored)
{
    const auto limit = parseDuration(stored).value_or(parseDuration(stored + "ms").value_or(0s));
    return limit > 0s ? std::optional(limit) : std::nullopt;
}

/// As the server is to store it.
QString wantedIdleLimit(const ActionRequest& request)
{
    const auto limit = request.settings.contains("timeout") ? parseDuration(request.settings["timeout"])
                                                            : std::optional(usualIdleLimit);
    if (!limit || *limit < 1s || *limit > 24h * 24)
        throw Error(say("The timeout must be from 1s to 24d, with a unit, such as 90s or 5min; \"%1\" is not.",
                        request.settings["timeout"]));
    const qint64 milliseconds = qRound64(limit->count() * 1000);
    return milliseconds % 60'000 == 0 ? say("%1min", milliseconds / 60'000)
           : milliseconds % 1000 == 0 ? say("%1s", milliseconds / 1000)
                                      : say("%1ms", milliseconds);
}

QString ownIdleLimitSql(const QString& role)
{
    return sqlFile("actions/idle_limit", {{"role", quoteLiteral(role)}});
}

/// An empty value removes the setting.
Step idleLimitStep(const ActionContext& context, const QString& role, const QString& value)
{
    const QString alter =
        say("ALTER ROLE %1 IN DATABASE %2", quoteIdentifier(role), quoteIdentifier(context.sample.server->database));
    return {.title = value.isEmpty() ? "Remove the limit of " + role : say("Set the limit of %1 to %2", role, value),
            .sql = value.isEmpty() ? alter + " RESET idle_in_transaction_session_timeout"
                                   : say("%1 SET idle_in_transaction_session_timeout = %2", alter, quoteLiteral(value)),
            .table = role};
}

/// The undo steps that have not been used, the latest first. Each one's guard holds while its run's value stands.
std::vector<Step> unusedIdleLimitUndos(const ActionContext& context)
{
    std::vector<Step> unused;
    for (const JournalEntry& entry : Journal().read(context.sample.server->identity)) {
        if (ActionId::parse(entry.action).kind != idleLimitKind)
            continue;
        if (!entry.undo)
            unused.insert(unused.begin(), entry.undoSteps.begin(), entry.undoSteps.end());
        if (!entry.undo || entry.result.status != Result::Done)
            continue;
        for (const Step& ran : entry.steps) {
            const auto used = std::find_if(unused.begin(), unused.end(), [&](const Step& step) {
                return step.sql == ran.sql && step.guard == ran.guard;
            });
            if (used != unused.end())
                unused.erase(used);
        }
    }
    return unused;
}

void planIdleLimitUndo(const ActionContext& context, const QString& role, Plan& plan)
{
    plan.summary = say("Give role %1 back its earlier limit on idle transactions", role);
    std::vector<Step> unused = unusedIdleLimitUndos(context);
    std::erase_if(unused, [&](const Step& step) { return step.table != role; });
    const auto fitting =
        std::find_if(unused.begin(), unused.end(), [&](const Step& step) { return context.holds(step.guard); });
    if (fitting != unused.end())
        plan.steps.push_back(*fitting);
    else if (!unused.empty())
        plan.refuse(unused.front().guardFailure);
    else
        plan.pass(say("The journal has no change to the limit of %1 that is left to undo.", role));
}

void planNewIdleLimit(const ActionContext& context, const QString& role, const DbRow& facts, Plan& plan)
{
    const QString wanted = wantedIdleLimit(plan.request);
    const QString inForce = facts.text("limit_in_force");
    const auto present = idleLimitFrom(inForce);
    plan.summary = say("End the sessions of role %1 that sit idle in a transaction for %2", role, wanted);
    const bool isStricter = present && present < idleLimitFrom(wanted);
    // Only a timeout that was asked for loosens a limit.
    if (present == idleLimitFrom(wanted) || (isStricter && !plan.request.settings.contains("timeout"))) {
        plan.pass(say("%1 has a limit of %2 already. A session that outlasts it began earlier, or sets its own.", role,
                      inForce));
        return;
    }
    if (isStricter)
        plan.warn(say("That is longer than its present limit of %1.", inForce));
    plan.warn(say("The server will end such a session and roll its transaction back. If a worker of %1 keeps a "
                  "transaction open while a job runs, choose a timeout above its longest job.",
                  role));
    if (facts.flag("is_superuser"))
        plan.warn(say("%1 is a superuser, so this also limits the administrators who log in as it.", role));
    plan.preview.push_back({"limit of " + role, inForce.isEmpty() ? "the server's default" : inForce, wanted});
    plan.steps.push_back(idleLimitStep(context, role, wanted));

    Step& undo = plan.undoSteps.emplace_back(idleLimitStep(context, role, facts.text("own_limit")));
    undo.guard = say("%1 IS NOT DISTINCT FROM %2", ownIdleLimitSql(role), quoteLiteral(wanted));
    undo.guardFailure = say("The limit of %1 is no longer the %2 that Queuescope set, so it stays.", role, wanted);
}

void planIdleLimit(const ActionContext& context, const QString& role, Plan& plan)
{
    plan.locks = "None on any table.";
    plan.reversal = Reversal::Undoable;
    const DbRows facts =
        context.connection.read({sqlFile("actions/role_facts", {{"limit", ownIdleLimitSql(role)}}), {role}});
    if (facts.empty())
        throw Error(say("There is no role named %1.", role));
    const QString& me = context.sample.server->role;
    if (facts[0].flag("may_alter"))
        plan.pass(say("%1 may change the settings of %2.", me, role));
    else
        plan.refuse(say("Role %1 lacks the privilege: it takes %2 itself, a role that administers it, or a superuser.",
                        me, role));
    if (plan.request.undo)
        planIdleLimitUndo(context, role, plan);
    else
        planNewIdleLimit(context, role, facts[0], plan);
    plan.probes[say("limit of %1 in this database", role)] = say("coalesce(%1, 'not set')", ownIdleLimitSql(role));
    plan.leftToYou << say("Sessions of %1 that are open now keep their old setting. Have them reconnect, those in a "
                          "pool too.",
                          role);
}

QStringList idleLimitTargets(const ActionContext& context, const ActionRequest& request)
{
    if (!request.undo)
        return blamedTargets(context, request);
    QStringList roles;
    for (const Step& step : unusedIdleLimitUndos(context))
        roles << step.table;
    roles.removeDuplicates();
    return roles;
}

} // namespace

PgAction limitIdleTransactionsAction()
{
    // It must not wait for a build that is itself waiting for the idle transaction.
    return {.kind = idleLimitKind,
            .targets = idleLimitTargets,
            .plan = planIdleLimit,
            .settings = {"timeout"},
            .plansOwnUndo = true,
            .isExclusive = false};
}

} // namespace qs
