#include "models/stores/mysql/mysqlkill.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

void planMySqlKill(const Sample& sample, const QString& target, Plan& plan)
{
    const bool terminates = plan.request.id.kind == u"terminate-session";
    const int pid = target.toInt();
    if (pid <= 0)
        throw Error(say("%1 is not a session's id.", target));
    if (const auto& sessions = sample.health().sessions; !sessions.isKnown())
        throw Error(say("The sessions cannot be seen: %1.", sessions.reason()));
    const Session* session = sample.session(pid);
    plan.summary = say(terminates ? "End the session of %1" : "Cancel the query of %1",
                       session ? describeSession(*session) : "pid " + target);
    plan.locks = "None.";
    plan.reversal = Reversal::Irreversible;
    if (!session)
        return plan.pass(say("pid %1 is gone.", pid));
    const bool isIdle = session->state != u"active";
    if (session->backendType != u"client backend")
        plan.refuse(say("pid %1 is the server's %2, not a client.", pid, session->backendType));
    else if (!terminates && isIdle && session->transactionAge)
        plan.refuse("It is running no query, so a cancel would leave its transaction open. Use terminate-session.");
    plan.pass(say("It is %1's session from %2. Ending another user's needs CONNECTION_ADMIN.", session->user,
                  session->address));
    if (session->transactionAge)
        plan.warn("What it has written will be rolled back, and its locks last until that is done.");
    // A restart gives the id to another client, whose address then makes this a step that nobody has confirmed.
    static const QRegularExpression notOfAnAddress(R"([^\w.:-])");
    plan.steps.push_back({.title = plan.summary,
                          .sql = say("KILL %1 %2 /* from %3 */", terminates ? "CONNECTION" : "QUERY", pid,
                                     QString(session->address).remove(notOfAnAddress)),
                          .done = !terminates && isIdle});
    plan.sessions.push_back(pid);
}

} // namespace qs
