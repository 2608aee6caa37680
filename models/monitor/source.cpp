#include "models/monitor/source.h"

#include "models/sample/format.h"
#include "models/stores/postgres/pgstore.h"

namespace qs {

Source Source::resolve(const QString& text, const Config& config)
{
    for (const SavedSource& saved : config.sources) {
        if (saved.name != text)
            continue;
        try {
            return {saved.name, ConnectionSpec::parse(saved.url),
                    saved.actionUrl.isEmpty() ? std::nullopt : std::optional(ConnectionSpec::parse(saved.actionUrl)),
                    saved.readOnly};
        } catch (const Error& error) {
            throw Error(say("source \"%1\": %2", saved.name, error.message()));
        }
    }
    const ConnectionSpec spec = ConnectionSpec::parse(text);
    return {spec.displayName(), spec};
}

std::unique_ptr<Store> Source::openStore(const std::vector<SystemDescription>& systems, std::stop_token stop) const
{
    return std::make_unique<PgStore>(connection, systems, std::move(stop));
}

} // namespace qs
