#pragma once

#include "models/monitor/backgroundthread.h"
#include "models/sample/units.h"

#include <QEventLoop>
#include <QTimer>

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

namespace qs {

/// Keeps one object on a thread of its own, with an event loop, and runs errands on it in order.
template <typename Clerk>
class Office
{
public:
    using Errand = std::function<void(Clerk&, const BackgroundThread::Post&)>;

    explicit Office(std::function<std::unique_ptr<Clerk>(const BackgroundThread::Post&)> hire)
        : m_thread(
              [tray = m_tray, hire = std::move(hire)](const std::stop_token& stop, const BackgroundThread::Post& post) {
                  QEventLoop events;
                  const auto clerk = hire(post);
                  const auto runErrands = [&] {
                      while (const Errand errand = tray->take())
                          errand(*clerk, post);
                  };
                  QTimer slice;
                  QObject::connect(&slice, &QTimer::timeout, [&] {
                      const bool last = stop.stop_requested();
                      runErrands();
                      if (last)
                          events.quit();
                  });
                  slice.start(50ms);
                  events.exec();
              },
              400ms)
    {
    }

    void send(Errand errand)
    {
        const std::lock_guard lock(m_tray->mutex);
        m_tray->errands.push_back(std::move(errand));
    }

    /// A disk that hangs must not cost all memory, so regular errands are skipped while this holds.
    bool isSwamped() const
    {
        const std::lock_guard lock(m_tray->mutex);
        return m_tray->errands.size() > 500;
    }

private:
    struct Tray {
        std::mutex mutex;
        std::deque<Errand> errands;

        Errand take()
        {
            const std::lock_guard lock(mutex);
            if (errands.empty())
                return {};
            Errand first = std::move(errands.front());
            errands.pop_front();
            return first;
        }
    };

    std::shared_ptr<Tray> m_tray = std::make_shared<Tray>();
    BackgroundThread m_thread;
};

} // namespace qs
