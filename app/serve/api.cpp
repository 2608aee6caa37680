#include "app/serve/api.h"

#include <QTimer>
#include <QUrlQuery>

namespace qs {

namespace {

constexpr size_t mostHistoryReads = 128;

QHttpServerResponse respondWith(const EncodedMessage& message, const QHttpServerRequest& request)
{
    return request.value("Accept-Encoding").contains("deflate")
               ? respond("application/json", message.deflated, HttpStatus::Ok, "deflate")
               : respond("application/json", message.plain);
}

TimeRange rangeIn(const QUrlQuery& query)
{
    const TimeRange range{Instant(Seconds(query.queryItemValue("from").toDouble())),
                          Instant(Seconds(query.queryItemValue("to").toDouble()))};
    const bool isSane = epochSeconds(range.from) > 0 && range.to < clockNow() + 365 * 24h;
    if (!isSane || !(range.length() >= 0s && range.length() <= Archive::fullSpan + 1s))
        throw Error("from and to are seconds since 1970, at most 30 days apart");
    return range;
}

} // namespace

Api::Api(Fleet& fleet, const Fleet& publicFleet) : m_fleet(fleet)
{
    QSet<QString> locations;
    for (size_t i = 0; i < fleet.monitors().size(); ++i) {
        const SourceView& monitor = *fleet.monitors()[i];
        if (locations.contains(monitor.location()))
            continue;
        locations << monitor.location();
        m_sources.push_back(std::make_unique<PublishedSource>(fleet, monitor, false));
        m_publicSources.push_back(std::make_unique<PublishedSource>(publicFleet, *publicFleet.monitors()[i], true));
    }
}

QHttpServerResponse Api::answer(const QString& path, bool isPublic, const QHttpServerRequest& request)
{
    const QStringList parts = path.split('/');
    if (parts.front() != QString::number(protocolVersion)) {
        return refuse(HttpStatus::BadRequest, say("this serve speaks protocol version %1, and cannot serve version %2",
                                                  protocolVersion, parts.front().left(20)));
    }

    const Sources& sources = isPublic ? m_publicSources : m_sources;
    if (parts.size() == 2 && parts[1] == u"sources") {
        SourceList list{protocolVersion, m_instance, clockNow(), {}, true};
        for (const auto& source : sources)
            list.sources.push_back(source->listed());
        return respond("application/json", encodeMessage(list));
    }
    try {
        for (const auto& source : sources) {
            if (parts.size() == 4 && parts[1] == u"sources" && parts[2] == source->listed().id)
                return answerAbout(*source, parts[3], isPublic, request);
        }
    } catch (const Error& error) {
        return refuse(HttpStatus::BadRequest, error.message());
    }
    return refuse(HttpStatus::NotFound, "there is no such source or path");
}

QHttpServerResponse Api::answerAbout(PublishedSource& source, const QString& what, bool isPublic,
                                     const QHttpServerRequest& request)
{
    const bool isCommand = what == u"commands";
    if (request.method() != (isCommand ? QHttpServerRequest::Method::Post : QHttpServerRequest::Method::Get))
        return refuse(HttpStatus::MethodNotAllowed, "commands take POST, and all else GET");
    if (isCommand && isPublic)
        return refuse(HttpStatus::Forbidden, "the wall cannot change anything");
    if (isCommand) {
        m_fleet.perform(source.monitor(), decodeMessage<SourceCommand>(request.body()));
        return respond("application/json", "{}");
    }
    if (what == u"live" || what == u"past")
        return respondWith(what == u"live" ? source.live() : source.past(), request);
    if (what == u"history" || what == u"times")
        return answerFromHistory(source.monitor(), what == u"times", request);
    return refuse(HttpStatus::NotFound, "there is no such path");
}

QHttpServerResponse Api::answerFromHistory(const SourceView& monitor, bool wantsTimes,
                                           const QHttpServerRequest& request)
{
    const QUrlQuery query = request.query();
    const TimeRange range = rangeIn(query);
    if (!monitor.capabilities().keepsHistory)
        throw Error("this serve keeps no history");
    const QString key = request.url().toString(QUrl::RemoveAuthority | QUrl::FullyEncoded);
    if (const auto read = m_reads.find(key); read != m_reads.end()) {
        return read->second ? respondWith(*m_reads.extract(read).mapped(), request)
                            : respond("application/json", "{}", HttpStatus::Accepted);
    }
    if (m_reads.size() >= mostHistoryReads)
        return refuse(HttpStatus::ServiceUnavailable,
                      say("%1 reads of the history are waiting already", mostHistoryReads));

    m_reads[key].reset();
    const auto keep = [this, key](const auto& found) {
        m_reads[key].emplace(encodeMessage(found));
        QTimer::singleShot(10s, this, [this, key] {
            if (const auto read = m_reads.find(key); read != m_reads.end() && read->second)
                m_reads.erase(read);
        });
    };
    const auto text = [&](const char* name) { return query.queryItemValue(name, QUrl::FullyDecoded); };
    const QueueId queue{text("system"), text("table"), text("queue")};
    const Seconds step = std::max(range.length() / mostPointsInAnswer, Seconds(text("step").toDouble()));
    if (wantsTimes)
        monitor.recallTimes(queue, range, this, keep);
    else
        monitor.recall(queue, range, step, this, keep);
    return respond("application/json", "{}", HttpStatus::Accepted);
}

} // namespace qs
