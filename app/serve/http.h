#pragma once

#include <QHttpServerRequest>
#include <QHttpServerResponse>

namespace qs {

using HttpStatus = QHttpServerResponse::StatusCode;

/// With the headers that keep a browser or a proxy from storing it, or from loading anything else with it.
QHttpServerResponse respond(const QByteArray& type, const QByteArray& body, HttpStatus status = HttpStatus::Ok,
                            const QByteArray& encoding = {});
QHttpServerResponse refuse(HttpStatus status, const QString& why);

} // namespace qs
