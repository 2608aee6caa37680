#pragma once

#include "models/explain/scope.h"
#include "models/figures/observation.h"

namespace qs {

/// What changed around an incident, by how much it has to do with it.
struct WhatChanged {
    /// It stops jobs by its nature: a database that is read-only, or workers that have left or keep restarting.
    std::vector<Observation> causes;
    QString nextStep;
    /// It is about a table or setting that the slow statement, or the error, names.
    std::vector<Observation> related;
    /// It only happened at the same time.
    std::vector<Observation> coincident;
};

/// `clue` is the statement or the error that the incident is in.
WhatChanged changesOf(const Scope& scope, const QString& clue);
/// A worker whose connections have all been replaced again and again, lately.
std::optional<Observation> restartingWorkerOf(const History& history);

} // namespace qs
