#pragma once

#include "models/notices/incidenttracker.h"

#include <functional>

namespace qs {

/// The incidents that a window and `serve` share. If the file fails, they are kept in memory.
class IncidentFile
{
public:
    /// Reads the file, applies the change and writes it back, all under a lock.
    void change(const std::function<void(IncidentTracker&)>& apply);
    const IncidentTracker& tracker() const { return m_tracker; }
    /// Empty while all is well.
    QString problem() const { return m_failure.isEmpty() ? m_damage : m_failure; }

private:
    void load(const QString& path);

    IncidentTracker m_tracker;
    /// As the file last had it.
    QByteArray m_bytes;
    QString m_failure;
    QString m_damage;
};

} // namespace qs
