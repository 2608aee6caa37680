#pragma once

#include "models/config/noticesettings.h"
#include "models/notices/incidenttracker.h"

#include <QJsonObject>

namespace qs {

/// "CRITICAL on prod", "Resolved on prod".
QString noticeTitle(const TrackedIncident& incident, NoticeStage what);
/// The request body in the service's own format, within its limits. The address is the incident's, if it has one.
/// Throws an Error if a secret is missing.
QJsonObject noticePayload(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                          const QUrl& address = {});

} // namespace qs
