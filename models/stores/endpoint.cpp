#include "models/stores/endpoint.h"

#include "models/figures/format.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrlQuery>

namespace qs {

static Endpoint parseServeAddress(const QString& typed)
{
    QUrl url(typed);
    if (!url.isValid() || url.host().isEmpty() || !url.userInfo().isEmpty())
        throw Error(
            "the address of a serve is http://host:port or https://host:port, with its token in QUEUESCOPE_TOKEN");
    for (const auto& item : QUrlQuery(url).queryItems()) {
        if (!QStringList{"ca", "allow_http", "source", "alert"}.contains(item.first))
            throw Error("the address of a serve takes the options ca and allow_http");
    }
    // What serve prints, and what a browser shows, will do too.
    url.setPath(url.path().remove(QRegularExpression("/(metrics|wall)?/*$")));
    url.setFragment({});
    return {Endpoint::Serve, url, url.path()};
}

std::optional<Endpoint> Endpoint::parse(const QString& text)
{
    const QString typed = text.trimmed();
    const QString scheme = typed.contains(':') ? typed.section(':', 0, 0) : QString();
    if (scheme == u"sqlite") {
        const QString path = typed.mid(typed.startsWith("sqlite://") ? 9 : 7);
        if (path.isEmpty())
            throw Error("sqlite: needs the path of a file");
        return Endpoint{Sqlite, {}, QFileInfo(path).absoluteFilePath()};
    }
    if (scheme.toLower() == u"http" || scheme.toLower() == u"https")
        return parseServeAddress(typed);
    const bool redis = scheme == u"redis" || scheme == u"rediss";
    if (!redis && scheme != u"mysql" && scheme != u"mariadb")
        return std::nullopt;

    const QUrl url(typed);
    const Endpoint endpoint{redis ? Redis : MySql, url, url.path().mid(1)};
    if (!url.isValid() || url.host().isEmpty() || url.hasFragment() || (url.path() + url.query()).contains('@'))
        throw Error(say("the connection string is not valid: expected %1://user:password@host:port/database, with / ? "
                        "and # in a password percent-encoded",
                        scheme));
    const QStringList known = redis ? QStringList{"prefix", "ca"} : QStringList{"socket", "ca"};
    for (const auto& item : QUrlQuery(url).queryItems()) {
        if (!known.contains(item.first))
            throw Error(
                say("the connection string is not valid: %1:// takes the options %2", scheme, known.join(" and ")));
    }
    if (redis && !endpoint.database.isEmpty() && QString::number(endpoint.database.toUInt()) != endpoint.database)
        throw Error("the connection string is not valid: a Redis database is a number");
    if (!redis && endpoint.database.isEmpty())
        throw Error("the connection string is not valid: it names no database");
    return endpoint;
}

QString Endpoint::displayName() const
{
    if (kind == Sqlite)
        return QFileInfo(database).fileName();
    if (kind == Serve)
        return say("%1:%2", url.host(), port());
    return say("%1@%2", kind == Redis ? "redis" + database : database, url.host());
}

QString Endpoint::location() const
{
    return kind == Sqlite ? database : say("%1:%2/%3%4", url.host(), port(), database, option("prefix"));
}

QString Endpoint::option(const QString& name) const
{
    const QUrlQuery query(url);
    // Null when absent, since an empty prefix is a choice.
    return query.hasQueryItem(name) ? QString("").append(query.queryItemValue(name, QUrl::FullyDecoded)) : QString();
}

Place parsePlace(const QString& text)
{
    const auto endpoint = Endpoint::parse(text);
    return endpoint ? Place(*endpoint) : Place(ConnectionSpec::parse(text));
}

QString passwordOf(const Place& place)
{
    const auto* spec = std::get_if<ConnectionSpec>(&place);
    return spec ? spec->options().value("password") : std::get<Endpoint>(place).url.password();
}

bool holdsPassword(const QString& text)
{
    try {
        return !passwordOf(parsePlace(text)).isEmpty();
    } catch (const Error&) {
        return false;
    }
}

Place withPassword(Place place, const QString& password)
{
    if (const auto* spec = std::get_if<ConnectionSpec>(&place))
        return spec->with("password", password);
    std::get<Endpoint>(place).url.setPassword(password, QUrl::DecodedMode);
    return place;
}

QString userOf(const Place& place)
{
    const auto* spec = std::get_if<ConnectionSpec>(&place);
    return spec ? spec->options().value("user") : std::get<Endpoint>(place).url.userName();
}

Place withUser(Place place, const QString& user)
{
    if (const auto* spec = std::get_if<ConnectionSpec>(&place))
        return spec->with("user", user);
    std::get<Endpoint>(place).url.setUserName(user, QUrl::DecodedMode);
    return place;
}

} // namespace qs
