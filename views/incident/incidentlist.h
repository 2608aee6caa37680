#pragma once

#include "models/presenters/incidents.h"

#include <QListWidget>

namespace qs {

/// Open incidents, and then past ones. It keeps its choice from poll to poll.
class IncidentList : public QListWidget
{
    Q_OBJECT

public:
    IncidentList();

    /// `chosen` is the place of the one to mark.
    void display(const std::vector<AlertGroup>& incidents, std::optional<size_t> chosen, Instant now, bool isLive);

signals:
    /// By the user.
    void chosen(const QString& alertId);

private:
    bool m_isUpdating = false;
};

} // namespace qs
