#pragma once

#include "models/config/noticesettings.h"
#include "models/notices/ledger.h"

#include <QJsonObject>

namespace qs {

/// "CRITICAL on prod", "Resolved on prod".
QString noticeTitle(const TrackedIncident& incident, Told what);
/// The request body in the service's own format, within its limits. Throws an Error if a secret is missing.
QJsonObject noticePayload(const Webhook& webhook, const TrackedIncident& incident, Told what);

} // namespace qs
