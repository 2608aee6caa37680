#pragma once

#include "models/stores/driver.h"

namespace qs {

/// The driver's own and the libraries', in the order to apply them: release the horizon, vacuum, rebuild.
std::vector<Action> actionsOn(const Driver& driver);
/// On whichever store has it. Throws an Error if there is no such kind, or it takes no such setting.
Action actionFor(const ActionRequest& request);
/// Throws an Error also if this store lacks it.
Action actionFor(const ActionRequest& request, const Driver& driver);
/// "Rebuild fetch index", or "Undo tune autovacuum".
QString actionTitle(const ActionRequest& request);
/// For ActionSetup: what the rules on held horizons and locks offer this kind for.
QStringList targetsBlamedIn(const Sample& sample, const Config& config, const QString& kind);

} // namespace qs
