#include "models/monitor/source.h"

#include "models/figures/format.h"

namespace qs {

Source Source::from(const SavedSource& saved)
{
    try {
        return {saved.name,
                parsePlace(saved.url),
                saved.actionUrl.isEmpty() ? std::nullopt : std::optional(parsePlace(saved.actionUrl)),
                saved.readOnly,
                {saved.passwordCommand, saved.usesKeychain ? saved.name : QString(), saved.ssh, saved.sshOptions},
                true,
                false,
                saved.timeZone,
                {},
                {},
                saved.groupBy};
    } catch (const Error& error) {
        throw Error(say("source \"%1\": %2", saved.name, error.message()));
    }
}
Source Source::resolve(const QString& text, const Config& config)
{
    for (const SavedSource& saved : config.sources) {
        if (saved.name == text)
            return from(saved);
    }
    const Place place = parsePlace(text);
    return {std::visit([](const auto& each) { return each.displayName(); }, place), place};
}

QString Source::key() const
{
    const QString location = std::visit([](const auto& each) { return each.location(); }, connection);
    return access.ssh.isEmpty() ? location : say("%1 via %2", location, access.ssh);
}

const Endpoint* Source::serve() const
{
    const auto* endpoint = std::get_if<Endpoint>(&connection);
    return endpoint && endpoint->kind == Endpoint::Serve ? endpoint : nullptr;
}

Fixer Source::fixer(Config config) const
{
    if (serve())
        throw Error(needsOwnConnection);
    config.systems = systemsFor(config.systems, name, timeZone);
    // The stored password is for the watching role, and goes to no other.
    const bool sameRole = !actionConnection || userOf(*actionConnection) == userOf(connection);
    Fixer made{actionConnection.value_or(connection),
               sameRole ? access : Access{.ssh = access.ssh, .sshOptions = access.sshOptions}, readOnly,
               std::move(config)};
    made.requireIdentity(identity);
    return made;
}

} // namespace qs
