#pragma once

#include "models/figures/units.h"

#include <QStringList>
#include <QUrl>

namespace qs {

class TomlSection;

/// A value that may be kept out of the config file, in an environment variable.
struct Secret {
    QString text;
    QString variable;

    bool isSet() const { return !text.isEmpty() || !variable.isEmpty(); }
    /// Throws an Error if the variable is empty.
    QString value() const;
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
};

struct NoticeSettings {
    /// How long an incident must last before it is announced, so that its root cause can show; and stay clear.
    Seconds wait = 10s;
    std::vector<Webhook> webhooks;
    Secret heartbeatUrl;
    Seconds heartbeatEvery = 1min;
    /// Of the `serve` that sends them, for the address of each incident; empty if there is none.
    QUrl serveAddress;
};

/// From KEY, or from the variable that KEY_env names.
Secret readSecret(const TomlSection& section, const QString& key);
NoticeSettings readNoticeSettings(const TomlSection& root);
/// Throws an Error, which does not repeat it, unless the secret is an http or https URL.
QUrl webAddress(const Secret& secret);

} // namespace qs
