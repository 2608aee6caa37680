#include "models/libraries/boringnode/checklist.h"

#include "models/figures/format.h"
#include "models/files/files.h"

namespace qs {

void requireStopped(const QStringList& signs, Plan& plan)
{
    const QString force = plan.request.settings.value("force", "false");
    if (force != u"true" && force != u"false")
        throw Error("force takes true or false.");
    const QString version = plan.request.undo ? "0.8" : "0.7";
    const QString seen = say("%1 seems to be running still: %2.", version, signs.mid(0, 10).join("; "));
    if (signs.isEmpty())
        plan.pass(say("No client and no fresh job lease suggests that %1 is running. An idle producer leaves no sign: "
                      "stop those too.",
                      version));
    else if (force == u"true")
        plan.warn(seen + " Overridden with force.");
    else
        plan.refuse(seen + " Stop every process, producers too, or override with force=true.");
}

void describeBoringnodeUpgrade(Plan& plan)
{
    plan.reversal = Reversal::Undoable;
    plan.summary = plan.request.undo ? "Take @boringnode/queue's schedules back from 0.8 to 0.7"
                                     : "Upgrade @boringnode/queue's schedules from 0.7 to 0.8";
    if (!plan.request.undo)
        plan.leftToYou = fileText(":/resources/boringnode-0.8.txt").split('\n', Qt::SkipEmptyParts);
}

} // namespace qs
