#pragma once

#include "models/figures/units.h"

#include <QJsonObject>
#include <QUrl>

#include <functional>

class QNetworkAccessManager;

namespace qs {

struct Delivery {
    /// Empty if it arrived. It never holds the URL, which is a secret.
    QString error;
    /// No answer, 408, 429 or 5xx: the same request may yet succeed.
    bool mayRetry = false;
    /// What the server asked for.
    Seconds retryAfter{};
};

/// POSTs the body, or with none GETs. Gives up after ten silent seconds, and follows no redirect.
void sendWebRequest(QNetworkAccessManager& network, const QUrl& url, const std::optional<QJsonObject>& body,
                    std::function<void(const Delivery&)> done);

} // namespace qs
