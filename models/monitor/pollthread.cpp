#include "models/monitor/pollthread.h"

#include "models/monitor/connector.h"
#include "models/monitor/redaction.h"

namespace qs {

Reading<std::vector<JournalEntry>> readJournal(const QString& database)
{
    try {
        std::vector<JournalEntry> entries = Journal().read(database);
        std::ranges::move(Journal::shared().read(database), std::back_inserter(entries));
        std::ranges::stable_sort(entries, {}, &JournalEntry::at);
        return Reading<std::vector<JournalEntry>>::exact(std::move(entries));
    } catch (const Error& error) {
        return Reading<std::vector<JournalEntry>>::unavailable(error.message());
    }
}

/// Lets the values of these payload fields be stored and sent.
static void releaseFields(Sample& sample, const QStringList& fields)
{
    for (QueueStats& queue : sample.queues) {
        if (fields.isEmpty() || !queue.mix.isKnown())
            continue;
        JobMix mix = queue.mix.value();
        for (JobSample* jobs : {&mix.waiting, &mix.running, &mix.failing}) {
            for (CommonValue& share : jobs->shares)
                share.value = fields.contains(share.field) ? share.deskValue : share.value;
        }
        queue.mix = {mix, queue.mix.quality(), queue.mix.readAt()};
    }
}

PollThread::PollThread(const Setup& setup, const Outlets& outlets)
    : m_clock(setup.style.clock), m_shared(std::make_shared<Shared>(m_clock->now(), m_clock->steady())),
      m_thread([setup, outlets, shared = m_shared](
                   const std::stop_token& stop, const Thread::Post& post) { run(setup, outlets, *shared, stop, post); },
               Thread::Reads)
{
}

void PollThread::run(const Setup& setup, const Outlets& outlets, Shared& shared, const std::stop_token& stop,
                     const Thread::Post& post)
{
    while (const auto failure = failureOf([&] { pollOn(setup, outlets, shared, stop, post); })) {
        post([take = outlets.sample, style = setup.style, epoch = shared.epoch, why = *failure] {
            const Sample lost{.at = style.clock->now(), .epoch = epoch, .connectionError = why};
            take(style.isPublic ? publicPartOf(lost) : lost, {});
        });
        if (!sleepUnlessStopped(stop, std::min<Seconds>(setup.interval, 10s)))
            return;
    }
}

void PollThread::pollOn(const Setup& setup, const Outlets& outlets, Shared& shared, const std::stop_token& stop,
                        const Thread::Post& post)
{
    Clock& clock = *setup.style.clock;
    // Each poller counts its epochs anew.
    const int firstEpoch = shared.epoch;
    Poller poller(connectorFor(setup.source, setup.systems, stop), setup.shares, setup.style.clock, stop);
    poller.setOnAnswer([&] {
        const std::lock_guard lock(shared.mutex);
        shared.answeredAt = clock.now();
        shared.answeredAtSteady = clock.steady();
    });
    const auto attention = [&] {
        const std::lock_guard lock(shared.mutex);
        return Attention{shared.attention.isRaised || setup.style.isAwaited, shared.attention.tables};
    };

    const Journal journal;
    const Journal sharedJournal = Journal::shared();
    std::pair<QString, QString> journalRead;
    while (!stop.stop_requested()) {
        const Seconds started = steadyNow();
        Sample sample = poller.poll(attention());
        shared.epoch = sample.epoch += firstEpoch;
        const std::pair journalNow(sample.server.valueOr({}).identity, journal.stamp() + sharedJournal.stamp());
        if (sample.server.isKnown() && std::exchange(journalRead, journalNow) != journalNow)
            post([take = outlets.journal, entries = readJournal(journalNow.first)] { take(entries); });
        releaseFields(sample, setup.source.groupBy);
        if (setup.style.isPublic)
            sample = publicPartOf(sample);
        post([take = outlets.sample, sample = std::move(sample), sql = poller.describedSql()]() mutable {
            take(std::move(sample), sql);
        });
        // A slow server gets a pause too.
        poller.rest(clock.nextRest(std::max(setup.interval - (steadyNow() - started), setup.interval / 2), stop));
    }
}

void PollThread::setAttention(Attention attention)
{
    const std::lock_guard lock(m_shared->mutex);
    m_shared->attention = std::move(attention);
}

Seconds PollThread::silentFor() const
{
    // The wall clock may be set back, and the steady one stands still in sleep.
    const std::lock_guard lock(m_shared->mutex);
    return std::max(m_clock->now() - m_shared->answeredAt, m_clock->steady() - m_shared->answeredAtSteady);
}

} // namespace qs
