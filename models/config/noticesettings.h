#pragma once

#include "models/figures/units.h"

#include <QStringList>
#include <QUrl>

namespace qs {

class TomlSection;

/// A value that may be kept out of the config file, in an environment variable or the system keychain.
struct Secret {
    /// With a keychain entry, what was fetched from there.
    QString text;
    QString variable;
    QString keychainEntry;
    /// Why nothing was fetched.
    QString keychainError;

    bool isSet() const { return !text.isEmpty() || !variable.isEmpty() || !keychainEntry.isEmpty(); }
    /// Throws an Error if the variable is empty, or the keychain has not given it.
    QString value() const;
    bool operator==(const Secret&) const = default;
};

struct Webhook {
    enum Kind { Slack, PagerDuty, Json };

    QString name;
    Kind kind = Json;
    Secret url;
    Secret routingKey;
    bool criticalOnly = false;
    /// Patterns with * for the names that it is for; with none, it is for all.
    QStringList sources;
    QStringList queues;

    bool operator==(const Webhook&) const = default;
};

/// By Webhook::Kind.
inline const QStringList webhookKindNames{"slack", "pagerduty", "json"};
inline constexpr auto pagerDutyAddress = "https://events.pagerduty.com/v2/enqueue";

struct NoticeSettings {
    /// How long an incident must last before it is announced, so that its root cause can show; and stay clear.
    Seconds wait = 10s;
    std::vector<Webhook> webhooks;
    Secret heartbeatUrl;
    Seconds heartbeatEvery = 1min;
    /// Of the `serve` that sends them, for the address of each incident; empty if there is none.
    QUrl serveAddress;
};

/// From KEY, the variable that KEY_env names, or the keychain entry that KEY_keychain names.
Secret readSecret(const TomlSection& section, const QString& key);
NoticeSettings readNoticeSettings(const TomlSection& root);
/// Throws an Error, which does not repeat it, unless the secret is an http or https URL.
QUrl webAddress(const Secret& secret);

} // namespace qs
