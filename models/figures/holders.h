#pragma once

#include "models/figures/sample.h"

namespace qs {

QString describeHolder(const HorizonHolder& holder);
/// By the name that the tool gives its session.
bool isBackupSession(const Session& session);
bool isBackup(const HorizonHolder& holder);
/// A limit on its role in this database would have ended it.
bool isIdleInTransactionHere(const Session& session);
/// Holders that have stayed put while others wrote, oldest first.
std::vector<HorizonHolder> lastingHolders(const Sample& sample, Seconds atLeast);

} // namespace qs
