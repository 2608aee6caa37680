#include "models/config/servesettings.h"

#include "models/config/tomlsection.h"

namespace qs {

ServeSettings readServeSettings(const TomlSection& root)
{
    const auto section = root.section("serve");
    if (!section)
        return {};
    section->allowOnly(
        {"token", "token_env", "wall", "wall_token", "wall_token_env", "tls_certificate", "tls_key", "url"});
    const Secret address = readSecret(*section, "url");
    ServeSettings settings{readSecret(*section, "token"),      section->flag("wall").value_or(false),
                           readSecret(*section, "wall_token"), section->text("tls_certificate"),
                           section->text("tls_key"),           address.isSet() ? webAddress(address) : QUrl()};
    if (settings.certificatePath.isEmpty() != settings.keyPath.isEmpty())
        section->fail(settings.keyPath.isEmpty() ? "tls_certificate" : "tls_key",
                      "expected both tls_certificate and tls_key");
    if (!settings.address.userInfo().isEmpty())
        section->fail("url", "expected an address without a user or password, since notices carry it");
    return settings;
}

} // namespace qs
