#include "models/notices/linkkeys.h"

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>

namespace qs {

/// 128 bits, in characters that no chat or mail program takes for the end of a link.
static QString signatureOf(const QStringList& parts, const QByteArray& secret)
{
    return QString::fromLatin1(
        QMessageAuthenticationCode::hash(parts.join('\n').toUtf8(), secret, QCryptographicHash::Sha256)
            .left(16)
            .toHex());
}

LinkKeys::LinkKeys(const QString& token) : m_token("link keys " + token.toUtf8())
{
    for (int part = 0; part < 4; ++part)
        m_secret += QByteArray::number(QRandomGenerator::system()->generate64(), 16) + ' ';
}

IncidentLink LinkKeys::linkTo(const TrackedIncident& incident) const
{
    IncidentLink link = IncidentLink::of(incident);
    link.key = signatureOf({incident.id, link.alert}, m_secret);
    return link;
}

QString LinkKeys::keyDigest(const IncidentLink& link) const
{
    return signatureOf({link.source, link.alert, link.key}, m_token);
}

void LinkKeys::admit(const IncidentLink& link, TrackedIncident& incident) const
{
    constexpr qsizetype mostKeys = 100;
    const QString digest = keyDigest(link);
    if (incident.keyDigests.contains(digest))
        return;
    // Only a `serve` that restarts over and over gets this far. Its first and its latest links stay.
    if (incident.keyDigests.size() >= mostKeys)
        incident.keyDigests.removeAt(mostKeys / 2);
    incident.keyDigests << digest;
}

const TrackedIncident* LinkKeys::openedBy(const IncidentLink& link, const std::vector<TrackedIncident>& incidents) const
{
    const QString digest = keyDigest(link);
    const auto found =
        std::ranges::find_if(incidents, [&](const TrackedIncident& each) { return each.keyDigests.contains(digest); });
    return found == incidents.end() ? nullptr : &*found;
}

} // namespace qs
