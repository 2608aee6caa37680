#include "models/stores/postgres/health/horizon.h"

#include "models/figures/format.h"

namespace qs {

/// What a session holds back in this database, if anything.
static std::optional<HorizonHolder> holderFromSession(const Session& session, const std::vector<Session>& all)
{
    // VACUUM shows an xmin that other vacuums ignore; a standby's feedback is listed on its own.
    if (session.isVacuum || session.isMonitor || session.backendType == u"walsender")
        return std::nullopt;
    qint64 age = std::max(session.xidAge.value_or(-1), session.xminAge.value_or(-1));
    if (!session.inThisDatabase) {
        // Another database's transaction id holds only through the snapshots here that inherit it.
        const bool inherited =
            session.xidAge && std::any_of(all.begin(), all.end(), [&](const Session& other) {
                return other.inThisDatabase && !other.isMonitor && !other.isVacuum && other.xminAge == session.xidAge;
            });
        age = inherited ? session.xidAge.value_or(-1) : -1;
    }
    if (age < 0)
        return std::nullopt;
    return HorizonHolder{.kind = session.state == u"active" ? HolderKind::Query : HolderKind::Transaction,
                         .name = say("pid %1", session.id.pid),
                         .xidAge = age,
                         .session = session};
}

Reading<Horizon> HorizonTracker::update(const Reading<std::vector<Session>>& sessions, const DbRows& sessionRows,
                                        const std::vector<std::pair<HolderKind, Answer>>& others,
                                        std::vector<BlindSpot>& blindSpots)
{
    if (!sessions.isKnown())
        return Reading<Horizon>::unavailable(sessions.reason());
    QHash<QString, Instant> heldSince;
    const auto seenFor = [&, now = sessions.readAt()](const QString& key) {
        return now - (heldSince[key] = m_heldSince.value(key, now));
    };

    Horizon horizon;
    const std::vector<Session>& all = sessions.value();
    for (size_t i = 0; i < all.size(); ++i) {
        auto holder = holderFromSession(all[i], all);
        if (!holder)
            continue;
        const DbRow& row = sessionRows[i];
        const QString xid = row.text(row.isNull("backend_xid") ? "backend_xmin" : "backend_xid");
        // Without pg_monitor, a busy session that keeps inheriting an old xmin looks like its holder.
        const bool inherits = !all[i].xidAge && std::any_of(all.begin(), all.end(), [&](const Session& other) {
            return other.xidAge == all[i].xminAge;
        });
        holder->heldFor = all[i].transactionAge.value_or(inherits ? 0s : seenFor(holder->name + '/' + xid));
        horizon.holders.push_back(*holder);
    }
    Quality quality = Quality::Exact;
    for (const auto& [kind, answer] : others) {
        if (answer.error) {
            quality = Quality::AtLeast;
            blindSpots.push_back({.what = "some holders of the xmin horizon",
                                  .why = answer.error->message(),
                                  .prevents = "horizon-held"});
        }
        for (const DbRow& row : answer.rows) {
            const Seconds seen = seenFor(row.text("name") + '/' + row.text("xid"));
            horizon.holders.push_back(
                {kind, row.text("name"), row.integer("xid_age"), row.seconds("held_for").value_or(seen)});
        }
    }
    std::sort(horizon.holders.begin(), horizon.holders.end(), [](const HorizonHolder& a, const HorizonHolder& b) {
        // Among equals the id's owner comes first: the others only inherited its age.
        return std::tuple(a.xidAge, a.ownsId(), a.heldFor) > std::tuple(b.xidAge, b.ownsId(), b.heldFor);
    });
    m_heldSince = heldSince;
    return {horizon, quality, sessions.readAt()};
}

} // namespace qs
