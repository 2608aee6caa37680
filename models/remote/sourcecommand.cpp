#include "models/remote/protocol.h"

#include <QSysInfo>

namespace qs {

void SourceCommand::validate() const
{
    constexpr qsizetype longestName = 100;
    constexpr qsizetype longestId = 1000;
    const qsizetype longestText = alert.isEmpty() ? Marker::longestLabel : Marker::longestNote;
    if (by.trimmed().isEmpty() || by.size() > longestName)
        throw Error(say("it must say who does this, in at most %1 characters", longestName));
    if (std::max({queue.size(), rule.size(), alert.size()}) > longestId)
        throw Error(say("the name of a queue, rule or alert has at most %1 characters", longestId));
    if (kind == Mark && (text.trimmed().isEmpty() || text.size() > longestText))
        throw Error(say("the text must have from 1 to %1 characters", longestText));
    if (kind == Silence && !(length >= 0s && length <= 30 * 24h))
        throw Error("a silence lasts for at most 30 days");
    if (kind == ShareEntry && (!entry || entry->run.isEmpty()))
        throw Error("the journal entry is missing");
}

QString thisUser()
{
    const QString user = qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME", "someone"));
    return say("%1@%2", user, QSysInfo::machineHostName()).left(100);
}

} // namespace qs
