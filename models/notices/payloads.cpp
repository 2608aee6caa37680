#include "models/notices/payloads.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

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

QJsonObject slackPayload(const TrackedIncident& incident, NoticeStage what)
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
    return {{"text", fallback},
            {"mrkdwn", false},
            {"blocks",
             QJsonArray{block("header", title, 150),
                        block("section", trouble.summary + (what <= NoticeStage::Critical ? '\n' + trouble.detail : ""),
                              3000)}}};
}

QJsonObject pagerDutyPayload(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what)
{
    const Trouble& trouble = incident.trouble;
    QJsonObject event{
        {"routing_key", webhook.routingKey.value()}, {"dedup_key", incident.id}, {"event_action", eventName(what)}};
    if (what > NoticeStage::Critical)
        return event;
    event["client"] = "Queuescope";
    event["payload"] = QJsonObject{{"summary", clipped(incident.sourceName + ": " + oneLine(trouble.summary), 1024)},
                                   {"source", clipped(incident.sourceName, 255)},
                                   {"severity", what == NoticeStage::Critical ? "critical" : "warning"},
                                   {"timestamp", formatIso(incident.since)},
                                   {"component", clipped(trouble.subject, 255)},
                                   {"class", trouble.rule},
                                   {"custom_details", QJsonObject{{"detail", clipped(trouble.detail, 10'000)}}}};
    return event;
}

} // namespace

QString noticeTitle(const TrackedIncident& incident, NoticeStage what)
{
    const char* const words[]{"", "Warning", "CRITICAL", "Acknowledged", "Resolved"};
    return say("%1 on %2", words[static_cast<int>(what)], oneLine(incident.sourceName));
}

QJsonObject noticePayload(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what)
{
    if (webhook.kind == Webhook::Slack)
        return slackPayload(incident, what);
    if (webhook.kind == Webhook::PagerDuty)
        return pagerDutyPayload(webhook, incident, what);
    const Trouble& trouble = incident.trouble;
    return {{"format", 1},
            {"event", eventName(what)},
            {"id", incident.id},
            {"source", incident.sourceName},
            {"rule", trouble.rule},
            {"subject", trouble.subject},
            {"severity", severityName(trouble.severity)},
            {"summary", trouble.summary},
            {"detail", trouble.detail},
            {"since", formatIso(incident.since)}};
}

} // namespace qs
