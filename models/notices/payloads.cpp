#include "models/notices/payloads.h"

#include "models/figures/json.h"

namespace qs {

namespace {

constexpr auto linkLabel = "Open the incident";

/// The limits are in bytes or characters by service; bytes satisfy both.
QString clipped(QString text, qsizetype mostBytes)
{
    if (text.toUtf8().size() <= mostBytes)
        return text;
    text.truncate(mostBytes);
    while (text.toUtf8().size() > mostBytes - 3 || text.back().isHighSurrogate())
        text.chop(1);
    return text + "…";
}

QString eventName(NoticeStage what)
{
    return what == NoticeStage::Resolved ? "resolve" : what == NoticeStage::Acknowledged ? "acknowledge" : "trigger";
}

QString placeOf(const Trouble& trouble)
{
    return trouble.table.isEmpty() ? QString() : "\nTable: " + trouble.table;
}

QJsonObject slackPayload(const TrackedIncident& incident, NoticeStage what, const QString& link)
{
    const auto block = [](const char* type, const QString& text, qsizetype limit) {
        return QJsonObject{
            {"type", type},
            {"text", QJsonObject{{"type", "plain_text"}, {"text", clipped(text, limit)}, {"emoji", false}}}};
    };
    const Trouble& trouble = incident.trouble;
    const QString title = noticeTitle(incident, what);
    // The fallback is markup, where <!channel> would ring everyone.
    const QString fallback =
        clipped(title + ": " + trouble.summary, 600).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    const QString more = what <= NoticeStage::Critical ? '\n' + trouble.detail : "";
    QJsonArray blocks{block("header", title, 150), block("section", trouble.summary + placeOf(trouble) + more, 3000)};
    if (!link.isEmpty()) {
        // Not a button, whose click Slack marks as failed unless an app answers it.
        const QJsonObject anchor{
            {"type", "link"}, {"url", link}, {"text", linkLabel}, {"style", QJsonObject{{"bold", true}}}};
        const QJsonObject line{{"type", "rich_text_section"}, {"elements", QJsonArray{anchor}}};
        blocks << QJsonObject{{"type", "rich_text"}, {"elements", QJsonArray{line}}};
    }
    return {{"text", fallback}, {"mrkdwn", false}, {"unfurl_links", false}, {"blocks", blocks}};
}

QJsonObject pagerDutyPayload(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                             const QString& link)
{
    const Trouble& trouble = incident.trouble;
    // PagerDuty pages for a new key, and only logs another trigger under an open one.
    const QString key = incident.id + (incident.escalatedOn.contains(webhook.name) ? "-critical" : "");
    QJsonObject event{
        {"routing_key", webhook.routingKey.value()}, {"dedup_key", key}, {"event_action", eventName(what)}};
    if (what > NoticeStage::Critical)
        return event;
    event["client"] = "Queuescope";
    if (!link.isEmpty()) {
        event["client_url"] = link;
        event["links"] = QJsonArray{QJsonObject{{"href", link}, {"text", linkLabel}}};
    }
    QJsonObject payload{
        {"summary", clipped(oneLine(incident.sourceName + ": " + trouble.summary), 1024)},
        {"source", clipped(incident.sourceName, 255)},
        {"severity", what == NoticeStage::Critical ? "critical" : "warning"},
        {"timestamp", formatIso(incident.since)},
        {"class", trouble.rule},
        {"custom_details", QJsonObject{{"detail", clipped(trouble.detail + placeOf(trouble), 10'000)}}}};
    if (!trouble.subject.isEmpty())
        payload["component"] = clipped(trouble.subject, 255);
    if (!trouble.table.isEmpty())
        payload["group"] = clipped(trouble.table, 255);
    event["payload"] = payload;
    return event;
}

} // namespace

QString noticeTitle(const TrackedIncident& incident, NoticeStage what)
{
    const char* const words[]{"", "Warning", "CRITICAL", "Acknowledged", "Resolved"};
    const bool namesWho = what == NoticeStage::Acknowledged && !incident.acknowledgedBy.isEmpty();
    return oneLine(say("%1 on %2%3", words[static_cast<int>(what)], incident.sourceName,
                       namesWho ? " by " + incident.acknowledgedBy : ""));
}

QJsonObject noticePayload(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                          const QUrl& address)
{
    const QString link = address.toString(QUrl::FullyEncoded);
    if (webhook.kind == Webhook::Slack)
        return slackPayload(incident, what, link);
    if (webhook.kind == Webhook::PagerDuty)
        return pagerDutyPayload(webhook, incident, what, link);
    const Trouble& trouble = incident.trouble;
    return {{"format", 1},
            {"event", eventName(what)},
            {"id", incident.id},
            {"source", incident.sourceName},
            {"rule", trouble.rule},
            {"subject", trouble.subject},
            {"table", trouble.table},
            {"queues", QJsonArray::fromStringList(trouble.queues)},
            {"url", orNull(link)},
            {"acknowledged_by", orNull(incident.acknowledgedBy)},
            {"severity", severityName(trouble.severity)},
            {"summary", trouble.summary},
            {"detail", trouble.detail},
            {"since", formatIso(incident.since)}};
}

} // namespace qs
