#pragma once

#include <QHttpServerRequest>
#include <QHttpServerResponse>

namespace qs {

using HttpStatus = QHttpServerResponse::StatusCode;

/// Lets a browser run and load nothing with an answer.
constexpr auto inertPolicy = "default-src 'none'; frame-ancestors 'none'";

/// With the headers that keep a browser or a proxy from storing it, or from loading anything else with it.
QHttpServerResponse respond(const QByteArray& type, const QByteArray& body, HttpStatus status = HttpStatus::Ok,
                            const QByteArray& encoding = {}, const QByteArray& policy = inertPolicy);
QHttpServerResponse refuse(HttpStatus status, const QString& why);

/// The token or key in its Authorization header; empty if there is none.
QByteArray bearerOf(const QHttpServerRequest& request);

} // namespace qs
