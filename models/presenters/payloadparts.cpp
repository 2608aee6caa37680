#include "models/presenters/payloadparts.h"

#include "models/figures/format.h"
#include "models/jobs/payloadtext.h"

namespace qs {

/// At the end of a line if one is near, and never inside a character.
static qsizetype lengthOfPart(QStringView rest)
{
    constexpr qsizetype longest = PayloadParts::longestPart;
    if (rest.size() <= longest)
        return rest.size();
    if (const qsizetype lineEnd = rest.first(longest).lastIndexOf(u'\n'); lineEnd > longest / 2)
        return lineEnd + 1;
    return rest[longest].isLowSurrogate() ? longest - 1 : longest;
}

PayloadParts PayloadParts::of(const JobDetail& detail, const QString& sought)
{
    PayloadParts result;
    QString text = detail.job.payload.isEmpty() ? "It has no payload." : indentPayload(detail.job.payload);
    if (detail.job.payload.size() >= Job::longestPayload)
        text.prepend(say("Only the first %1 were read.\n\n", formatCount(Job::longestPayload, "character")));
    for (const JobFact& fact : detail.facts) {
        if (fact.isPrivate)
            text += say("\n\n%1:\n%2", fact.label, indentPayload(fact.value));
    }

    const qsizetype match = text.indexOf(sought, 0, Qt::CaseInsensitive);
    for (qsizetype start = 0; start < text.size(); start += result.parts.last().size()) {
        if (start <= match)
            result.partWithMatch = static_cast<int>(result.parts.size());
        result.parts << text.sliced(start, lengthOfPart(QStringView(text).sliced(start)));
    }
    if (result.parts.isEmpty())
        result.parts << QString();
    return result;
}

} // namespace qs
