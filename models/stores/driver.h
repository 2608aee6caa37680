#pragma once

#include "models/config/proposal.h"
#include "models/jobs/jobfinder.h"
#include "models/stores/action.h"
#include "models/stores/sourcereader.h"

namespace qs {

/// One kind of store: how to connect to it, read it, search it and change it. What it cannot do is null.
struct Driver {
    /// As descriptions and libraries spell it.
    QString id;
    QString name;
    bool showsSessions = false;
    /// Of vacuum, subtransactions, and each table's rows and reads.
    bool showsStatistics = false;

    /// To watch. These throw an Error.
    std::unique_ptr<StoreSession> (*connect)(const Place&, const std::stop_token&) = nullptr;
    std::unique_ptr<SourceReader> (*reader)(const Place&, const ReadSetup&) = nullptr;
    /// The session is one of its own.
    std::unique_ptr<JobFinder> (*jobFinder)(std::unique_ptr<StoreSession>, const Place&, const ReadSetup&) = nullptr;
    /// Tables that no description covers, and that look like queues.
    std::vector<Proposal> (*otherTables)(StoreSession&, const ReadSetup&) = nullptr;

    /// Repairs what a killed writer has left, as any program does that may write.
    void (*recover)(const Place&) = nullptr;
    std::unique_ptr<ActionConnection> (*connectForAction)(const Place&, ActionSetup) = nullptr;
    std::vector<Action> (*actions)() = nullptr;
    /// Said of an action that it lacks, where there is more to say than who has it.
    QString (*whyLacks)(const QString& kind) = nullptr;
};

const std::vector<Driver>& allDrivers();
/// Throws an Error for the address of a `serve`.
const Driver& driverOf(const Place& place);

} // namespace qs
