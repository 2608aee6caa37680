#include "models/figures/holders.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs {

QString describeHolder(const HorizonHolder& holder)
{
    if (holder.session && isBackup(holder))
        return "a backup, " + describeSession(*holder.session);
    if (holder.session && holder.session->isStuckListener())
        return "a listener that has stopped reading, " + describeSession(*holder.session);
    if (holder.session)
        return describeSession(*holder.session);
    if (holder.kind == HolderKind::PreparedTransaction)
        return say("prepared transaction \"%1\" (for %2)", holder.name, formatDuration(holder.heldFor));
    return say(holder.kind == HolderKind::ReplicationSlot ? "replication slot %1" : "feedback from standby %1",
               holder.name);
}

bool isIdleInTransactionHere(const Session& session)
{
    return session.inThisDatabase && session.state.startsWith("idle in transaction") && !session.user.isEmpty();
}

bool isBackupSession(const Session& session)
{
    static const QRegularExpression tools(
        R"(pg_dump(all)?|pg_basebackup|pgcopydb|pgbackrest|barman|wal-[eg]\b|pg_probackup|pg_back\b)",
        QRegularExpression::CaseInsensitiveOption);
    return session.application.contains(tools);
}

bool isBackup(const HorizonHolder& holder)
{
    return holder.session && isBackupSession(*holder.session);
}

std::vector<HorizonHolder> lastingHolders(const Sample& sample, Seconds atLeast)
{
    std::vector<HorizonHolder> holders = sample.health().horizon.valueOr({}).holders;
    std::erase_if(holders, [&](const HorizonHolder& holder) {
        // A writer's own id makes it one transaction old before anyone else has written.
        return holder.heldFor < atLeast || holder.xidAge <= (holder.ownsId() ? 1 : 0);
    });
    return holders;
}

} // namespace qs
