#pragma once

#include "models/figures/tablesql.h"
#include "models/monitor/source.h"
#include "models/monitor/watchstyle.h"
#include "models/plans/journal.h"
#include "models/polling/urgency.h"
#include "models/threads/thread.h"

#include <mutex>

namespace qs {

/// The journal's entries for one database, or why it cannot be read.
Reading<std::vector<JournalEntry>> readJournal(const QString& database);

/// Polls one source on a thread of its own, and hands what it reads to the thread that owns this object.
class PollThread
{
public:
    struct Setup {
        Source source;
        std::vector<SystemDescription> systems;
        BudgetShares shares;
        Seconds interval{};
        WatchStyle style;
    };
    struct Outlets {
        std::function<void(Sample, SqlByTable)> sample;
        std::function<void(Reading<std::vector<JournalEntry>>)> journal;
    };

    PollThread(const Setup& setup, const Outlets& outlets);

    /// Applies from the next poll on.
    void setAttention(Attention attention);
    /// Since the store last answered anything, which it may do long before a poll is over.
    Seconds silentFor() const;

private:
    struct Shared {
        Shared(Instant now, Seconds steady) : answeredAt(now), answeredAtSteady(steady) {}

        std::mutex mutex;
        Attention attention;
        Instant answeredAt;
        Seconds answeredAtSteady{};
        /// The last sample's. Only the polling thread uses it.
        int epoch = 0;
    };

    static void run(const Setup& setup, const Outlets& outlets, Shared& shared, const std::stop_token& stop,
                    const Thread::Post& post);
    /// Until it is stopped, or something throws.
    static void pollOn(const Setup& setup, const Outlets& outlets, Shared& shared, const std::stop_token& stop,
                       const Thread::Post& post);

    std::shared_ptr<Clock> m_clock;
    std::shared_ptr<Shared> m_shared;
    Thread m_thread;
};

} // namespace qs
