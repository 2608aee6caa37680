#include "models/actions/action.h"

#include "models/alerts/registry.h"
#include "models/figures/format.h"
#include "models/libraries/libraries.h"

namespace qs {

std::vector<Action> actionsOn(const Driver& driver)
{
    std::vector<Action> actions = driver.actions ? driver.actions() : std::vector<Action>();
    for (const Library& library : allLibraries())
        std::ranges::copy(library.actionsByStore.value(driver.id), std::back_inserter(actions));
    std::ranges::stable_sort(actions, {}, &Action::stage);
    return actions;
}

Action actionFor(const ActionRequest& request)
{
    QStringList kinds;
    for (const Driver& driver : allDrivers()) {
        for (const Action& action : actionsOn(driver)) {
            kinds << action.kind;
            if (action.kind != request.id.kind)
                continue;
            const QStringList known = action.settings + QStringList{"role"};
            for (const QString& key : request.settings.keys()) {
                if (!known.contains(key))
                    throw Error(say("%1 has no setting \"%2\"; it takes %3", action.kind, key, known.join(", ")));
            }
            return action;
        }
    }
    kinds.removeDuplicates();
    throw Error("no such action; expected one of " + kinds.join(", "));
}

Action actionFor(const ActionRequest& request, const Driver& driver)
{
    const QString kind = actionFor(request).kind;
    QStringList others;
    for (const Driver& each : allDrivers()) {
        for (const Action& action : actionsOn(each)) {
            if (action.kind == kind && each.id == driver.id)
                return action;
            if (action.kind == kind)
                others << each.name;
        }
    }
    const QString why = driver.whyLacks ? driver.whyLacks(kind) : QString();
    throw Error(why.isEmpty() ? say("%1 is for %2 only.", kind, others.join(" and ")) : why);
}

QString actionTitle(const ActionRequest& request)
{
    QString words = (request.undo ? "undo " : "") + QString(request.id.kind).replace('-', ' ');
    words.replace("redrive", "send back");
    // A library's name keeps its hyphen.
    for (const Library& library : allLibraries())
        words.replace(QString(library.system).replace('-', ' '), library.system);
    return words.left(1).toUpper() + words.mid(1);
}

QStringList targetsBlamedIn(const Sample& sample, const Config& config, const QString& kind)
{
    History history;
    history.add(sample);
    QStringList targets;
    for (const Rule& rule : allRules()) {
        if (rule.id != u"horizon-held" && rule.id != u"lock-blocked" && rule.id != u"undo-history")
            continue;
        const RuleSettings settings = config.rules[rule.id];
        for (const Finding& finding : rule.judge({history, settings, {4s}}).firing) {
            for (const QString& offered : finding.actions) {
                if (const ActionId id = ActionId::parse(offered); id.kind == kind)
                    targets << id.target;
            }
        }
    }
    targets.removeDuplicates();
    return targets;
}

} // namespace qs
