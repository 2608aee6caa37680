#include "models/notices/routing.h"

#include "models/files/files.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace qs {

static bool matchesAny(const QStringList& patterns, const QStringList& names)
{
    return patterns.isEmpty() || std::ranges::any_of(patterns, [&](const QString& pattern) {
               const QString expression = QRegularExpression::escape(pattern).replace("\\*", ".*");
               return names.indexOf(QRegularExpression(expression)) >= 0;
           });
}

bool isRoutedTo(const Webhook& webhook, const TrackedIncident& incident)
{
    QStringList queues = incident.trouble.queues;
    for (const QString& queue : incident.trouble.queues)
        queues << queue.section('.', 1);
    return matchesAny(webhook.sources, {incident.sourceName}) && matchesAny(webhook.queues, queues);
}

IncidentLink IncidentLink::of(const TrackedIncident& incident)
{
    return {digestOf(incident.source), digestOf(incident.trouble.alertId)};
}

std::optional<IncidentLink> IncidentLink::in(const QUrl& address)
{
    const QUrlQuery query(address);
    if (!query.hasQueryItem("source"))
        return std::nullopt;
    return IncidentLink{query.queryItemValue("source"), query.queryItemValue("alert")};
}

QUrl IncidentLink::under(QUrl serveAddress) const
{
    serveAddress.setPath(serveAddress.adjusted(QUrl::StripTrailingSlash).path().remove(QRegularExpression("/$")) + '/');
    serveAddress.setQuery(QUrlQuery{{"source", source}, {"alert", alert}});
    serveAddress.setFragment(key.isEmpty() ? QString() : "key=" + key);
    return serveAddress;
}

} // namespace qs
