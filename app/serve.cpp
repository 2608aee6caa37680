#include "app/commands.h"
#include "app/serve/webserver.h"
#include "models/monitor/savedsecrets.h"
#include "models/monitor/savedsources.h"
#include "models/notices/webrequest.h"

#include <QCoreApplication>
#include <QHash>
#include <QNetworkAccessManager>
#include <QSysInfo>
#include <QTimer>
#include <QUrl>

namespace qs {

namespace {

/// The default port is postgres_exporter's too. Recording and notices matter more, so they go on without it.
void listenOrKeepTrying(WebServer& web, const Options& options)
{
    const auto attempt = [&web, &options] {
        const QString problem = web.listen(options.listenAddress, options.listenPort);
        if (problem.isEmpty())
            print(web.address().toString() + "/metrics\n");
        return problem;
    };
    const QString problem = attempt();
    if (problem.isEmpty())
        return;
    if (options.isListenGiven)
        throw Error(problem);
    complain(problem + ". It records and notifies, but has no port for metrics, clients or the wall until that one is "
                       "free. Choose another with --listen.");
    auto* timer = new QTimer(&web);
    QObject::connect(timer, &QTimer::timeout, &web, [attempt, timer] {
        if (attempt().isEmpty())
            timer->stop();
    });
    timer->start(10s);
}

/// What notices name; empty while it has no port.
QUrl addressForClients(const ServeSettings& settings, const WebServer& web)
{
    QUrl address = settings.address.isEmpty() ? web.address() : settings.address;
    if (address.port() == 0)
        return {};
    if (QList<QHostAddress>{QHostAddress::AnyIPv4, QHostAddress::AnyIPv6}.contains(QHostAddress(address.host())))
        address.setHost(QSysInfo::machineHostName());
    return address;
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

int runServe(const Options& given)
{
    Fleet fleet(withKeychainSecrets(configFor(given)));
    Options options = given;
    if (const auto listen = fleet.config().serve.listen; listen && !given.isListenGiven) {
        options.listenAddress = QHostAddress(listen->host);
        options.listenPort = listen->port;
        options.isListenGiven = true;
    }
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
    // The config may be the one that this account's window attaches with.
    if (std::erase_if(sources, std::mem_fn(&Source::serve)) > 0 && (sources.empty() || !options.arguments.isEmpty()))
        throw Error("serve watches databases, and cannot watch another serve");
    WebServer http(fleet.config().serve);
    onInterrupt(&http, QCoreApplication::quit);
    startHeartbeat(fleet, &http);
    listenOrKeepTrying(http, options);

    fleet.keepHistory();
    fleet.sendNotices(false, addressForClients(fleet.config().serve, http));
    for (Source& source : sources)
        fleet.add(std::move(source));
    http.offer(fleet);
    followConfigFile(fleet, &http, complain);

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
