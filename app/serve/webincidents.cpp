#include "app/serve/webincidents.h"

#include "models/figures/clock.h"
#include "views/report/exports.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace qs {

namespace {

constexpr QStringView fromBrowser = u" (in a browser)";

/// The public view's own alert for an incident, which was tracked by the private ones; null if it has none.
const Alert* publicAlertOf(const TrackedIncident& incident, const SourceView& monitor)
{
    const Trouble& trouble = incident.trouble;
    const Instant end = incident.clearSince.value_or(Instant::max());
    const auto belongs = [&](const Alert& alert) {
        const Subject& subject = alert.finding.subject;
        const QString place = say("%1/%2/", alert.rule, subject.table);
        const QString id = alert.id();
        // A subject that is no queue may have a stand-in for its name here. Both views saw it begin in one sample.
        const bool isRoot = id == trouble.alertId || (!subject.queue && trouble.alertId.startsWith(place) &&
                                                      trouble.alertId.section('/', -1) == id.section('/', -1));
        return isRoot || (alert.since < end && alert.closedAt.value_or(Instant::max()) >= incident.since &&
                          trouble.members.contains(place + subject.name));
    };
    // After a long restart, the same trouble is a new alert.
    const auto rank = [&](const Alert* alert) {
        return std::tuple(alert->isOpen(), alert->rule == trouble.rule, alert->since);
    };
    const Alert* best = nullptr;
    for (const Alert* alert : monitor.allAlerts()) {
        if ((!best || rank(alert) > rank(best)) && belongs(*alert))
            best = alert;
    }
    return best;
}

/// For an incident that has no alert to show.
QString whyNoBody(const TrackedIncident& incident, const SourceView& monitor)
{
    const QString& name = monitor.source().name;
    if (incident.trouble.rule == u"cannot-see") {
        return say(incident.resolved ? "Queuescope could not see all of %1, and now can again."
                                     : "Queuescope cannot see all of %1, so no alert can be trusted meanwhile. The "
                                       "notice gives the reason.",
                   name);
    }
    return say("The rule %1 fired on %2. %3", incident.trouble.rule, name,
               monitor.capabilities().keepsHistory
                   ? "The history has no public record of it."
                   : "This server keeps no history, so it has no record of it from before its restart.");
}

} // namespace

QHttpServerResponse WebIncidents::answer(const QHttpServerRequest& request)
{
    const bool isPost = request.method() == QHttpServerRequest::Method::Post;
    if (!isPost && request.method() != QHttpServerRequest::Method::Get)
        return refuse(HttpStatus::MethodNotAllowed, "an incident is read with GET, and acknowledged with POST");
    if (!m_notifier.hasReadIncidents())
        return refuse(HttpStatus::ServiceUnavailable, "serve has not read its incidents yet");

    IncidentLink link = IncidentLink::in(request.url()).value_or(IncidentLink());
    link.key = QString::fromLatin1(bearerOf(request));
    const auto& all = m_notifier.incidents();
    const TrackedIncident* incident = m_notifier.linkKeys().openedBy(link, all);
    const auto isNamed = [&](const TrackedIncident& each) {
        const IncidentLink own = IncidentLink::of(each);
        return own.source == link.source && own.alert == link.alert;
    };
    if (!incident && (link.key.isEmpty() || std::ranges::any_of(all, isNamed)))
        return refuse(HttpStatus::Unauthorized, "the key is not this incident's");
    if (!incident)
        return refuse(HttpStatus::NotFound, "no incident has this link; one is forgotten a day after it ends");
    if (incident->resolved && clockNow() - incident->clearSince.value_or(incident->seenAt) > TrackedIncident::keptFor)
        return refuse(HttpStatus::Gone, "the incident ended more than a day ago");

    const auto monitor = std::ranges::find(m_fleet.monitors(), incident->source, &SourceView::location);
    if (monitor == m_fleet.monitors().end())
        return refuse(HttpStatus::NotFound, "serve no longer watches the source of this incident");
    return isPost ? acknowledge(*incident, **monitor, request.body()) : describe(*incident, **monitor);
}

QHttpServerResponse WebIncidents::describe(const TrackedIncident& incident, SourceView& monitor)
{
    const Alert* alert = publicAlertOf(incident, monitor);
    const bool mayFindAlert = monitor.capabilities().keepsHistory && !monitor.hasReadPast();
    const auto html = alert          ? bodyOf(*alert, monitor)
                      : mayFindAlert ? std::nullopt
                                     : std::optional(say("<h1>%1</h1>", whyNoBody(incident, monitor).toHtmlEscaped()));
    const Instant end = incident.clearSince.value_or(incident.seenAt);
    // A window's name for its user holds a host, which is not public.
    const bool isNamePublic = incident.acknowledgedBy.endsWith(fromBrowser);
    const QJsonObject state{
        {"source", monitor.source().name},
        {"isAcknowledged", incident.acknowledged},
        {"acknowledgedBy", isNamePublic ? incident.acknowledgedBy.chopped(fromBrowser.size()) : QString()},
        {"hasEnded", incident.resolved},
        {"expiresAt", incident.resolved ? formatDate(end + TrackedIncident::keptFor, true) : QString()},
        {"html", html ? QJsonValue(*html) : QJsonValue()}};
    return respond("application/json", QJsonDocument(state).toJson(QJsonDocument::Compact));
}

QHttpServerResponse WebIncidents::acknowledge(const TrackedIncident& incident, const SourceView& monitor,
                                              const QByteArray& body)
{
    constexpr qsizetype longestName = 80;
    const QJsonValue by = QJsonDocument::fromJson(body).object().value("by");
    const QString name = oneLine(by.toString()).trimmed();
    if (!by.isString() || name.size() > longestName)
        return refuse(HttpStatus::BadRequest,
                      say(R"(expected {"by": NAME}, with a name of at most %1 characters)", longestName));
    if (incident.resolved)
        return refuse(HttpStatus::Conflict, "the incident has ended");
    m_notifier.acknowledge(monitor.source(), (name.isEmpty() ? "someone" : name) + fromBrowser.toString(), incident.id);
    return respond("application/json", "{}");
}

std::optional<QString> WebIncidents::bodyOf(const Alert& alert, SourceView& monitor)
{
    std::erase_if(m_bodies, [](const auto& entry) { return steadyNow() > entry.second.keptUntil; });
    const auto [body, isNew] = m_bodies.try_emplace({&monitor, alert.id()}, Body{{}, steadyNow() + 30s});
    if (isNew) {
        withIncidentHtml(monitor, alert.id(), this, [this, key = body->first](const QString& html) {
            m_bodies[key] = {html, steadyNow() + 3s};
        });
    }
    return body->second.html;
}

} // namespace qs
