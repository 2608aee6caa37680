#include "models/config/noticesettings.h"

#include "models/figures/format.h"
#include "models/files/tomlsection.h"

#include <QRegularExpression>
#include <QUrl>

namespace qs {

Secret readSecret(const TomlSection& section, const QString& key)
{
    Secret secret{section.text(key), section.text(key + "_env"), section.text(key + "_keychain")};
    if (!secret.keychainEntry.isEmpty() && !(secret.text + secret.variable).isEmpty())
        section.fail(key + "_keychain", say("expected only one of this, %1 and %1_env", key));
    if (!secret.text.isEmpty() && !secret.variable.isEmpty())
        section.fail(key, say("expected either this or %1_env", key));
    static const QRegularExpression variableName(R"(^\w*$)");
    if (!variableName.match(secret.variable).hasMatch())
        section.fail(key + "_env", "expected the name of an environment variable, without $");
    try {
        if (key.endsWith("url") && !secret.text.isEmpty())
            webAddress(secret);
    } catch (const Error& error) {
        section.fail(key, error.message());
    }
    return secret;
}

static Webhook readWebhook(const TomlSection& section)
{
    section.allowOnly({"name", "kind", "url", "url_env", "url_keychain", "routing_key", "routing_key_env",
                       "routing_key_keychain", "severity", "sources", "queues"});
    const QString kind = section.requiredText("kind").toLower();
    const qsizetype index = webhookKindNames.indexOf(kind);
    if (index < 0)
        section.fail("kind", "expected slack, pagerduty or json");
    const QString severity = section.text("severity").toLower();
    if (!QStringList{"", "warning", "critical"}.contains(severity))
        section.fail("severity", "expected warning or critical");

    Webhook webhook{section.text("name").isEmpty() ? kind : section.text("name"),
                    static_cast<Webhook::Kind>(index),
                    readSecret(section, "url"),
                    readSecret(section, "routing_key"),
                    severity == u"critical",
                    section.texts("sources"),
                    section.texts("queues")};
    if (webhook.routingKey.isSet() != (webhook.kind == Webhook::PagerDuty))
        section.fail("routing_key", "expected for kind pagerduty, and for no other");
    if (!webhook.url.isSet() && webhook.kind == Webhook::PagerDuty)
        webhook.url.text = pagerDutyAddress;
    if (!webhook.url.isSet())
        section.fail("url", "missing; expected url or url_env");
    return webhook;
}

QString Secret::value() const
{
    if (!keychainEntry.isEmpty() && text.isEmpty())
        throw Error(keychainError.isEmpty() ? "the keychain has not answered yet" : keychainError);
    QString found = variable.isEmpty() ? text : qEnvironmentVariable(qUtf8Printable(variable)).trimmed();
    if (found.isEmpty() && isSet())
        throw Error(say("the environment variable %1 is not set", variable));
    return found;
}

QUrl webAddress(const Secret& secret)
{
    QUrl url(secret.value());
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https"))
        throw Error("expected a URL that starts with https:// or http://");
    return url;
}

NoticeSettings readNoticeSettings(const TomlSection& root)
{
    NoticeSettings settings;
    if (const auto section = root.section("notifications")) {
        section->allowOnly({"wait", "heartbeat_url", "heartbeat_url_env", "heartbeat_every"});
        settings.wait = section->duration("wait").value_or(settings.wait);
        settings.heartbeatUrl = readSecret(*section, "heartbeat_url");
        settings.heartbeatEvery = section->duration("heartbeat_every").value_or(settings.heartbeatEvery);
        if (settings.heartbeatEvery < 1s || settings.heartbeatEvery > 24h)
            section->fail("heartbeat_every", "expected between 1s and 24h");
    }
    for (const TomlSection& section : root.sections("webhook")) {
        Webhook webhook = readWebhook(section);
        for (const Webhook& earlier : settings.webhooks) {
            if (earlier.name == webhook.name)
                section.fail("name", "expected a different name for each webhook");
        }
        settings.webhooks.push_back(std::move(webhook));
    }
    return settings;
}

} // namespace qs
