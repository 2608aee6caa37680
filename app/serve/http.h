#pragma once

#include "models/config/servesettings.h"

#include <QHttpServerRequest>
#include <QHttpServerResponse>

namespace qs {

using HttpStatus = QHttpServerResponse::StatusCode;

/// With the headers that keep a browser or a proxy from storing it, or from loading anything else with it.
QHttpServerResponse respond(const QByteArray& type, const QByteArray& body, HttpStatus status = HttpStatus::Ok,
                            const QByteArray& encoding = {});
QHttpServerResponse refuse(HttpStatus status, const QString& why);

/// What a request's token allows.
enum class Clearance { None, Public, Full };

class Tokens
{
public:
    /// Throws an Error if one is missing from its variable, or is too short.
    explicit Tokens(const ServeSettings& settings);

    Clearance clearanceOf(const QHttpServerRequest& request) const;

private:
    /// Digests, which have one length whatever the token's; empty where there is none.
    QByteArray m_full;
    QByteArray m_public;
};

} // namespace qs
