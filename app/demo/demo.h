#pragma once

#include "app/demo/incidents.h"

#include <QObject>

#include <atomic>

namespace qs {

/// A throwaway server with a live workload, run on a thread of its own. Destroying it waits for the clean-up.
class Demo : public QObject
{
    Q_OBJECT
public:
    /// With no incident it tells the story, over and over. It starts when the event loop does.
    explicit Demo(const QString& incident);

    bool hasFailed() const { return m_failed; }

signals:
    void ready(const QString& url);
    void narrated(const QString& line);
    void failed(const QString& why);

private:
    void run(const QString& incident, const std::stop_token& stop);
    void tellStory(Stage& stage, const std::stop_token& stop);

    std::atomic_bool m_failed = false;
    std::jthread m_thread;
};

} // namespace qs
