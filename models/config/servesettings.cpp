#include "models/config/servesettings.h"

#include "models/files/tomlsection.h"

namespace qs {

/// A template that was left unfilled must not pass for "no token", which opens the port.
static Secret readToken(const TomlSection& section, const QString& key)
{
    Secret token = readSecret(section, key);
    for (const QString& written : {key, key + "_env"}) {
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
                        "open", "wall", "tls_certificate", "tls_key", "url"});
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
                           .address = address.isSet() ? webAddress(address) : QUrl()};
    if (settings.certificatePath.isEmpty() != settings.keyPath.isEmpty())
        section->fail(settings.keyPath.isEmpty() ? "tls_certificate" : "tls_key",
                      "expected both tls_certificate and tls_key");
    if (!settings.address.userInfo().isEmpty())
        section->fail("url", "expected an address without a user or password, since notices carry it");
    return settings;
}

} // namespace qs
