#pragma once

#include "models/monitor/archivewriter.h"
#include "models/threads/threadedobject.h"

#include <QSet>

#include <functional>

namespace qs {

/// The history file, used off the main thread. Whatever goes wrong with it becomes a problem to show, never an error.
class Recorder : public QObject
{
    Q_OBJECT

public:
    explicit Recorder(qint64 byteLimit, const QString& file = path());

    static QString path();

    /// Does nothing while another process records this source.
    void record(const QString& source, const QString& identity, Additions added, std::vector<Alert> changed);
    /// Leaves the source to whichever other process watches it.
    void release(const QString& source);
    /// Each answers on this thread, if the context is still alive; with nothing, if the file cannot be read.
    void readPast(const QString& source, QObject* context, std::function<void(Past)> take);
    void readArrivals(const QString& source, Instant now, QObject* context, std::function<void(ArrivalProfiles)> take);
    void recall(const QString& source, const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                std::function<void(StoredHistory)> take);
    void recallTimes(const QString& source, const QueueId& queue, TimeRange range, QObject* context,
                     std::function<void(TimesByKind)> take);
    void readMarks(const QString& source, QObject* context, std::function<void(std::vector<Marker>)> take);
    void mark(const QString& source, const Marker& marker);

    /// Empty while all is well.
    const QString& problem() const { return m_problem; }
    /// Whether something that was watched is missing from the file.
    bool hasLostPolls() const { return m_hasLostPolls; }

signals:
    void problemChanged();

private:
    void report(const QString& problem);
    template <typename Result, typename Read>
    void ask(QObject* context, std::function<void(Result)> take, Read read, Result fallback = {});

    QString m_problem;
    bool m_hasLostPolls = false;
    /// Sources whose last poll was skipped.
    QSet<QString> m_interrupted;
    ThreadedObject<ArchiveWriter> m_writer;
};

} // namespace qs
