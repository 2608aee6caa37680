#include "models/figures/format.h"
#include "models/figures/holders.h"
#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

namespace {

/// The dead rows that it kept are still there afterwards, and its role can do the same again.
void offerFollowUps(const ActionContext& context, const Session& session, Plan& plan)
{
    if (session.xidAge || session.xminAge) {
        const ActionRequest vacuum{{"vacuum"}};
        const QStringList tables = vacuumAction().targets(context, vacuum);
        if (!tables.isEmpty())
            plan.followUps << (tables.size() == 1 ? "vacuum:" + tables.front() : "vacuum");
    }
    if (isIdleInTransactionHere(session))
        plan.followUps << "limit-idle-transactions:" + session.user;
}

void planSignal(const ActionContext& context, const QString& target, Plan& plan)
{
    const bool terminates = plan.request.id.kind == u"terminate-session";
    const int pid = target.toInt();
    if (pid <= 0)
        throw Error(say("%1 is not a pid.", target));
    const Session* session = context.sample.session(pid);
    plan.summary = say(terminates ? "End the session of %1" : "Cancel the query of %1",
                       session ? describeSession(*session) : "pid " + target);
    plan.locks = "None.";
    plan.reversal = Reversal::Irreversible;
    const DbRows facts = context.connection.read({sqlFile("actions/session_facts"), {QString::number(pid)}});
    if (!session || facts.empty()) {
        plan.pass(say("pid %1 is gone.", pid));
        return;
    }
    const QString& role = context.sample.server->role;
    if (!facts[0].flag("may_signal") || session->id.startMicros == 0)
        plan.refuse(say("Role %1 lacks the privilege: it takes that session's own role, or pg_monitor with "
                        "pg_signal_backend, and a superuser for a superuser's session.",
                        role));
    else if (session->backendType != u"client backend")
        plan.refuse(say("pid %1 is the server's %2, not a client.", pid, session->backendType));
    else
        plan.pass(say("It is %1's session in database %2. The signal goes only if pid and start time still match.",
                      session->user, session->database));

    if (session->xidAge)
        plan.warn("Its transaction has written, and those changes will be rolled back.");
    else
        plan.pass("Its transaction has written nothing.");
    plan.pass(facts[0].isNull("locks") ? "It locks no table here." : say("It locks %1.", facts[0].text("locks")));
    plan.pass("Its last statement: " + session->query);
    const bool idle = session->state != u"active";
    if (!terminates && idle && session->transactionAge)
        plan.refuse("It is running no query, so a cancel would leave its transaction open. Use terminate-session.");

    const QString same =
        say("FROM pg_stat_activity WHERE pid = %1 AND (extract(epoch FROM backend_start) * 1000000)::bigint = %2", pid,
            session->id.startMicros) +
        (terminates ? ""
                    : say(" AND state = 'active' AND (extract(epoch FROM query_start) * 1000000)::bigint = %1",
                          facts[0].integer("query_started")));
    plan.steps.push_back(
        {.title = plan.summary,
         .sql = say("SELECT %1(pid) %2", terminates ? "pg_terminate_backend" : "pg_cancel_backend", same),
         .done = !terminates && idle,
         .awaits = say("NOT EXISTS (SELECT %1)", same)});
    plan.sessions.push_back(pid);
    offerFollowUps(context, *session, plan);
}

} // namespace

PgAction cancelQueryAction()
{
    return {.kind = "cancel-query",
            .targets = blamedTargets,
            .plan = planSignal,
            .isExclusive = false,
            .needsOwnSession = false};
}

PgAction terminateSessionAction()
{
    return {.kind = "terminate-session",
            .targets = blamedTargets,
            .plan = planSignal,
            .isExclusive = false,
            .needsOwnSession = false};
}

} // namespace qs
