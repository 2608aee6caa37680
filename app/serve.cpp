#include "app/commands.h"
#include "models/notices/webrequest.h"
#include "models/presenters/prometheus.h"

#include <QCoreApplication>
#include <QHash>
#include <QHttpServer>
#include <QHttpServerRequest>
#include <QHttpServerResponse>
#include <QNetworkAccessManager>
#include <QTcpServer>
#include <QTimer>
#include <QUrl>

namespace qs {

namespace {

void listenForScrapes(QHttpServer& http, const Options& options, const Fleet& fleet)
{
    auto* socket = new QTcpServer(&http);
    if (!socket->listen(options.listenAddress, options.listenPort))
        throw Error(say("cannot listen on %1 port %2: %3", options.listenAddress.toString(), options.listenPort,
                        socket->errorString()));
    http.route("/metrics", QHttpServerRequest::Method::Get, [&fleet] {
        return QHttpServerResponse(QByteArray("text/plain; version=0.0.4; charset=utf-8"),
                                   prometheusText(fleet).toUtf8());
    });
    http.bind(socket);
    QUrl url("http:///metrics");
    url.setHost(socket->serverAddress().toString());
    url.setPort(socket->serverPort());
    print(url.toString() + '\n');
}

/// A database that is down has its own notice. The beat stops when Queuescope itself no longer polls.
void startHeartbeat(const Fleet& fleet, QObject* owner)
{
    const NoticeSettings& settings = fleet.config().notices;
    if (!settings.heartbeatUrl.isSet())
        return;
    auto* network = new QNetworkAccessManager(owner);
    auto* timer = new QTimer(owner);
    QObject::connect(timer, &QTimer::timeout, network, [&fleet, network, url = webAddress(settings.heartbeatUrl)] {
        const auto polls = [](const auto& monitor) {
            return monitor->now() - monitor->latest().at < monitor->interval() * 3 + 3min;
        };
        if (!std::all_of(fleet.monitors().begin(), fleet.monitors().end(), polls))
            return;
        sendWebRequest(*network, url, {}, [](const Delivery& delivery) {
            if (!delivery.error.isEmpty())
                complain("the heartbeat failed: " + delivery.error);
        });
    });
    timer->start(toMilliseconds(settings.heartbeatEvery));
}

} // namespace

int runServe(const Options& options)
{
    Fleet fleet(configFor(options));
    std::vector<Source> sources = requiredSources(options, fleet.config());
    // Better now than at the first incident.
    for (const Webhook& webhook : fleet.config().notices.webhooks) {
        try {
            webAddress(webhook.url);
            webhook.routingKey.value();
        } catch (const Error& error) {
            throw Error(say("webhook %1: %2", webhook.name, error.message()));
        }
    }
    QHttpServer http;
    onInterrupt(&http, QCoreApplication::quit);
    startHeartbeat(fleet, &http);
    listenForScrapes(http, options, fleet);

    fleet.keepHistory();
    fleet.sendNotices(false);
    for (Source& source : sources)
        fleet.add(std::move(source));

    QStringList logged;
    const auto logProblems = [&] {
        const QStringList before = std::exchange(logged, fleet.problems());
        for (const QString& problem : std::as_const(logged)) {
            if (!before.contains(problem))
                complain(problem);
        }
    };
    QObject::connect(&fleet, &Fleet::problemsChanged, &http, logProblems);
    logProblems();
    QHash<const SourceView*, Health> states;
    QObject::connect(&fleet, &Fleet::updated, &http, [&](const SourceView* monitor) {
        const Verdict verdict = monitor->verdict();
        if (monitor->history().isEmpty() || (states.contains(monitor) && states[monitor] == verdict.health))
            return;
        states[monitor] = verdict.health;
        complain(say("%1: %2: %3", monitor->source().name, healthName(verdict.health), verdict.headline));
    });
    return QCoreApplication::exec();
}

} // namespace qs
