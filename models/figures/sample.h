#pragma once

#include "models/figures/activity.h"
#include "models/figures/queuestats.h"
#include "models/figures/serverstats.h"
#include "models/figures/storetraits.h"
#include "models/figures/tablestats.h"

#include <QHash>

#include <algorithm>

namespace qs {

/// Something that cannot be seen, and why.
struct BlindSpot {
    QString what;
    QString why;
    /// The GRANT that would reveal it, if one would.
    QString grant;
    /// Nothing can be done about it, and the rules have other signs, so the verdict leaves it out.
    bool isMinor = false;
    /// The rule whose check cannot be made for it. The source is then blind, unless that rule is switched off.
    QString prevents;

    BlindSpot preventing(const QString& rule, bool does = true) const
    {
        return {what, why, grant, isMinor, does ? rule : QString()};
    }
};

/// What watching costs the server.
struct WatchCost {
    /// Of one core, over the last minute.
    Rate coreShare;
    /// In this poll.
    int roundTrips = 0;
    /// Some figures are read less often, to keep within the budget.
    bool isRationed = false;
    Seconds thisPoll{};
    /// The share of a core that it may take at present.
    double allowedShare = 0;
    /// That is the larger share, for an incident.
    bool isRaised = false;
};

/// One poll of one source.
struct Sample {
    Instant at;
    /// Changes on restart, failover, statistics reset and sleep. No rate spans two epochs.
    int epoch = 0;
    /// Why the server could not be reached; empty when it was.
    QString connectionError;

    /// The server answers, but late, and is asked less for that.
    bool isSlow = false;
    Reading<ServerInfo> server;
    StoreTraits store;
    /// Empty for a store that has no sessions to show. Another may fill only a few parts.
    std::optional<ServerHealth> serverHealth;
    Reading<WriteAheadLog> writeAheadLog = Reading<WriteAheadLog>::notApplicable("this is checked on SQLite only");

    Reading<SessionActivity> activity = Reading<SessionActivity>::notApplicable("this store shows no sessions");
    Reading<Surroundings> surroundings = Reading<Surroundings>::notApplicable("this store's settings are not read");

    /// Why the jobs are shown as they once were, as on a standby that is behind; empty when they are current.
    QString whyJobsAreOld;

    /// False when the catalog could not be read, so that no tables does not mean no queues.
    bool discovered = false;
    std::vector<TableStats> tables;
    std::vector<QueueStats> queues;
    std::vector<BlindSpot> blindSpots;
    WatchCost cost;
    /// For queue() and table(); History fills them in.
    QHash<QueueId, size_t> places;
    QHash<QString, size_t> tablePlaces;
    /// Of the queues that share their name with another.
    QHash<QueueId, QString> labels;

    void index()
    {
        for (size_t i = 0; i < queues.size(); ++i)
            places[queues[i].id] = i;
        for (size_t i = 0; i < tables.size(); ++i)
            tablePlaces[tables[i].name] = i;
        labels = labelsOfNamesakes(places.keys());
    }

    /// The name that tells a queue from the others of this source, in alerts and in commands.
    QString labelOf(const QueueId& id) const { return labels.value(id, id.name); }

    /// The server's health; every figure in it is "not applicable" where the store has none.
    const ServerHealth& health() const
    {
        static const ServerHealth none = ServerHealth::notApplicable("only PostgreSQL shows this");
        return serverHealth ? *serverHealth : none;
    }

    /// Of vacuum, subtransactions, and each table's rows and reads.
    bool hasStatistics() const { return health().horizon.quality() != Quality::NotApplicable; }
    bool hasUndoHistory() const { return health().undoHistory.quality() != Quality::NotApplicable; }
    bool isConnected() const { return connectionError.isEmpty(); }

    const QueueStats* queue(const QueueId& id) const
    {
        const auto found = places.find(id);
        return found == places.end() ? nullptr : &queues[*found];
    }

    const Session* session(int pid) const
    {
        const auto& sessions = health().sessions;
        if (!sessions.isKnown())
            return nullptr;
        const auto found =
            std::find_if(sessions->begin(), sessions->end(), [&](const auto& each) { return each.id.pid == pid; });
        return found == sessions->end() ? nullptr : &*found;
    }

    const TableStats* table(const QString& name) const
    {
        if (const auto place = tablePlaces.find(name); place != tablePlaces.end())
            return &tables[*place];
        const auto found =
            std::find_if(tables.begin(), tables.end(), [&](const auto& each) { return each.name == name; });
        return found == tables.end() ? nullptr : &*found;
    }
};

} // namespace qs
