#include "app/serve/incidentshell.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "views/report/exports.h"

#include <QCryptographicHash>

namespace qs {

static QString policySourceOf(const QString& inlineText)
{
    return say("'sha256-%1'", QCryptographicHash::hash(inlineText.toUtf8(), QCryptographicHash::Sha256).toBase64());
}

IncidentShell::IncidentShell(bool hasApi)
{
    const QString style = incidentCss() + fileText(":/resources/link/page.css");
    const QString script = fileText(":/resources/link/page.js");
    m_html = fileText(":/resources/link/page.html").arg(style, QString(hasApi ? "" : "hidden"), script).toUtf8();
    m_policy = say("default-src 'none'; script-src %1; style-src %2; img-src data:; connect-src 'self'; "
                   "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
                   policySourceOf(script), policySourceOf(style))
                   .toUtf8();
}

QHttpServerResponse IncidentShell::respond(HttpStatus status) const
{
    return qs::respond("text/html; charset=utf-8", m_html, status, {}, m_policy);
}

} // namespace qs
