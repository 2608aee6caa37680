#include "models/config/servesettings.h"

#include "models/files/tomlsection.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace qs {

std::optional<ListenAddress> ListenAddress::parse(const QString& text)
{
    static const QRegularExpression form(R"(^(?:\[?(.*?)\]?:)?(\d{1,5})$)");
    const auto match = form.match(text);
    const QString host = match.captured(1);
    bool isPort = false;
    const ListenAddress address{host.isEmpty() || host == u"localhost" ? "127.0.0.1" : host,
                                match.captured(2).toUShort(&isPort)};
    return isPort && !QHostAddress(address.host).isNull() ? std::optional(address) : std::nullopt;
}

QString ListenAddress::toString() const
{
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

/// A template that was left unfilled must not pass for "no token", which opens the port.
static Secret readToken(const TomlSection& section, const QString& key)
{
    Secret token = readSecret(section, key);
    for (const QString& written : {key, key + "_env", key + "_keychain"}) {
        if (section.has(written) && !token.isSet())
            section.fail(written, "it is empty; fill it in, or take it out");
    }
    return token;
}

ServeSettings readServeSettings(const TomlSection& root)
{
    const auto section = root.section("serve");
    if (!section)
        return {};
    section->allowOnly({"token", "token_env", "wall_token", "wall_token_env", "metrics_token", "metrics_token_env",
                        "token_keychain", "wall_token_keychain", "metrics_token_keychain", "listen", "open", "wall",
                        "tls_certificate", "tls_key", "url"});
    const QStringList open = section->texts("open");
    for (const QString& path : open) {
        if (path != u"metrics" && path != u"wall")
            section->fail("open", R"(expected a list of "metrics" and "wall")");
    }
    const Secret address = readSecret(*section, "url");
    ServeSettings settings{.token = readToken(*section, "token"),
                           .wallToken = readToken(*section, "wall_token"),
                           .metricsToken = readToken(*section, "metrics_token"),
                           .isMetricsOpen = open.contains("metrics"),
                           .isWallOpen = open.contains("wall"),
                           .showsWall = section->flag("wall").value_or(false),
                           .certificatePath = section->text("tls_certificate"),
                           .keyPath = section->text("tls_key"),
                           .address = address.isSet() ? webAddress(address) : QUrl(),
                           .listen = ListenAddress::parse(section->text("listen"))};
    if (section->has("listen") && !settings.listen)
        section->fail("listen", "expected ADDRESS:PORT, such as 0.0.0.0:9187");
    if (settings.certificatePath.isEmpty() != settings.keyPath.isEmpty())
        section->fail(settings.keyPath.isEmpty() ? "tls_certificate" : "tls_key",
                      "expected both tls_certificate and tls_key");
    if (!settings.address.userInfo().isEmpty())
        section->fail("url", "expected an address without a user or password, since notices carry it");
    return settings;
}

} // namespace qs
