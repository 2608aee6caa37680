#pragma once

#include "models/alerts/alertbook.h"
#include "models/files/files.h"
#include "models/history/archive.h"

#include <QDateTime>
#include <QHash>
#include <QVariantList>

#include <functional>
#include <map>
#include <memory>

namespace qs {

/// What the history file knows of a source, beside its series.
struct Past {
    QString identity;
    std::vector<QueueId> queues;
    /// All closed: one that was open when watching stopped ends where it was last seen.
    std::vector<Alert> alerts;
};

/// Writes the history file and reads it back. It blocks on the disk, and reports failures instead of throwing.
class ArchiveWriter
{
public:
    /// `report` gets each problem, and an empty text once writing works again.
    ArchiveWriter(QString path, qint64 byteLimit, std::function<void(const QString&)> report);

    /// Does nothing while another process records this source.
    void record(const QString& source, const QString& identity, const Additions& added,
                const std::vector<Alert>& alerts);
    void release(const QString& source);
    /// Marks a gap in the source's series.
    void interrupt(const QString& source);

    Past readPast(const QString& source);
    /// A failure is reported, and ends the work.
    void attempt(const std::function<void(Archive&)>& work);

private:
    void setAside(const QString& why);

    QString m_path;
    qint64 m_byteLimit;
    std::function<void(const QString&)> m_report;
    std::unique_ptr<Archive> m_archive;
    QDateTime m_createdAt;
    ProcessLocks m_locks;
    /// Rows by source and alert.
    std::map<QString, std::map<QString, QVariantList>> m_unwrittenAlerts;
    QHash<QString, QString> m_identities;
    QString m_damage;
};

} // namespace qs
