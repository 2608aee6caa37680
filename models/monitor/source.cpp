#include "models/monitor/source.h"

#include "models/sample/format.h"
#include "models/stores/boringnode/redisstore.h"
#include "models/stores/boringnode/sqlstore.h"
#include "models/stores/postgres/pgstore.h"

namespace qs {

Source Source::resolve(const QString& text, const Config& config)
{
    for (const SavedSource& saved : config.sources) {
        if (saved.name != text)
            continue;
        try {
            return {saved.name, parsePlace(saved.url),
                    saved.actionUrl.isEmpty() ? std::nullopt : std::optional(parsePlace(saved.actionUrl)),
                    saved.readOnly};
        } catch (const Error& error) {
            throw Error(say("source \"%1\": %2", saved.name, error.message()));
        }
    }
    const Place place = parsePlace(text);
    return {std::visit([](const auto& each) { return each.displayName(); }, place), place};
}

std::unique_ptr<Store> Source::openStore(const std::vector<SystemDescription>& systems, std::stop_token stop) const
{
    if (const auto* spec = std::get_if<ConnectionSpec>(&connection))
        return std::make_unique<PgStore>(*spec, systems, std::move(stop));
    const auto& endpoint = std::get<Endpoint>(connection);
    if (endpoint.kind == Endpoint::Redis)
        return std::make_unique<RedisStore>(endpoint, std::move(stop));
    return std::make_unique<SqlStore>(endpoint, std::move(stop));
}

} // namespace qs
