#include "models/stores/connectionspec.h"

#include "models/figures/format.h"
#include "models/stores/postgres/pgconnect.h"
#include "models/stores/result.h"

#include <QRegularExpression>
#include <libpq-fe.h>

#include <memory>

namespace qs {

namespace {

QMap<QString, QString> parseWithLibpq(const QString& text)
{
    char* problem = nullptr;
    PQconninfoOption* parsed = PQconninfoParse(text.toUtf8().constData(), &problem);
    if (!parsed) {
        QString message = oneLine(QString::fromUtf8(problem));
        PQfreemem(problem);
        // libpq quotes the part it stumbled on, which may be a piece of the password.
        static const QRegularExpression mayHoldSecret("pass|pwd|@", QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression quoted(R"("(?!=")(?<!=").*")");
        if (text.contains(mayHoldSecret))
            message.replace(quoted, "…");
        throw Error("the connection string is not valid: " + message);
    }
    return takeOptions(parsed);
}

} // namespace

QMap<QString, QString> takeOptions(PQconninfoOption* array)
{
    const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> owned(array, PQconninfoFree);
    QMap<QString, QString> options;
    for (const PQconninfoOption* option = array; option && option->keyword; ++option) {
        if (option->val)
            options[option->keyword] = QString::fromUtf8(option->val);
    }
    return options;
}

ConnectionSpec ConnectionSpec::parse(const QString& text)
{
    static const QRegularExpression schemeForm(R"(^([A-Za-z][\w+:.-]{0,30})://)");
    static const QRegularExpression portForm(R"(^[\d,]*$)");
    const QString typed = text.trimmed();
    const QString scheme = schemeForm.match(typed).captured(1);
    if (!scheme.isEmpty() && scheme != "postgres" && scheme != "postgresql")
        throw Error(say("%1:// is not a kind of source that Queuescope reads; expected postgresql://, mysql://, "
                        "redis://, rediss:// or sqlite:",
                        scheme));

    ConnectionSpec spec;
    if (scheme.isEmpty() && !typed.contains('=')) {
        if (typed.contains('@') || typed.contains(':'))
            throw Error("the connection string is not valid: a URI starts with postgresql://");
        return typed.isEmpty() ? spec : spec.with("dbname", typed);
    }
    spec.m_options = parseWithLibpq(typed);

    // A bare @ or / in a password makes libpq take the rest of it for the host, port or database.
    const QString host = spec.m_options.value("host");
    const QString path = typed.mid(scheme.size() + 3).section('?', 0, 0).section('/', 1);
    const bool spilled = host.contains('@') || path.contains('@') || typed.section('?', 0, 0).count('@') > 1;
    if (!scheme.isEmpty() && spilled)
        throw Error("the connection string is not valid: write @ as %40 and / as %2F inside a URI's password");
    if (!portForm.match(spec.m_options.value("port")).hasMatch())
        throw Error("the connection string is not valid: the port must be a number");
    return spec;
}

ConnectionSpec ConnectionSpec::with(const QString& keyword, const QString& value) const
{
    ConnectionSpec changed = *this;
    changed.m_options[keyword] = value;
    return changed;
}

QString ConnectionSpec::option(const char* keyword, const char* variable, const QString& fallback) const
{
    return m_options.value(keyword, qEnvironmentVariable(variable, fallback));
}

ConnectionSpec ConnectionSpec::resolved() const
{
    const QMap<QString, QString> found = optionsInForce(*this);
    const QString address = found.value("hostaddr");
    const QString host = found.value("host", address.isEmpty() ? "localhost" : address);
    if (host.contains(','))
        throw ConnectionError("a source that goes through ssh can have only one host");
    const ConnectionSpec spec =
        with("host", host).with("port", found.value("port", "5432")).with("password", found.value("password"));
    return address.isEmpty() ? spec : spec.with("hostaddr", address);
}

QString ConnectionSpec::location() const
{
    return say("%1%2:%3/%4", option("service", "PGSERVICE"), option("host", "PGHOST", m_options.value("hostaddr")),
               option("port", "PGPORT", "5432"), option("dbname", "PGDATABASE", option("user", "PGUSER")));
}

QString ConnectionSpec::displayName() const
{
    const QString service = option("service", "PGSERVICE", {});
    if (!service.isEmpty() && !m_options.contains("dbname"))
        return service;
    const QString host = option("host", "PGHOST", m_options.value("hostaddr", service));
    const QString database = option("dbname", "PGDATABASE", option("user", "PGUSER", qEnvironmentVariable("USER")));
    return say("%1@%2", database, host.isEmpty() || host.startsWith('/') ? "local" : host);
}

} // namespace qs
