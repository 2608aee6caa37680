#include "models/polling/poller.h"

namespace qs {

constexpr int startingRoundTrips = 12;

Poller::Poller(Connector connector, BudgetShares shares, std::shared_ptr<Clock> clock, std::stop_token stop)
    : m_connector(std::move(connector)), m_shares(shares), m_clock(std::move(clock)), m_stop(std::move(stop))
{
}

Sample Poller::poll(const Attention& attention)
{
    Sample sample;
    try {
        if (!m_lostWhileResting.isEmpty())
            throw ConnectionError(std::exchange(m_lostWhileResting, {}));
        // After a sleep the connection is likely dead, and after a jump every time that the reader holds is wrong.
        if (hasClockJumped() || !m_connection.session)
            connect();
        sample = read(attention);
    } catch (const std::exception& error) {
        m_connection = {};
        sample = {.at = m_clock->now(), .connectionError = QString::fromUtf8(error.what())};
        if (m_connector.hasServerHealth)
            sample.serverHealth.emplace();
    }
    sample.epoch = m_epoch;
    return sample;
}

bool Poller::hasClockJumped()
{
    const Seconds offset = m_clock->now().time_since_epoch() - m_clock->steady();
    return std::chrono::abs(offset - std::exchange(m_clockOffset, offset).value_or(offset)) > 2s;
}

void Poller::connect()
{
    m_connection = {};
    m_connection = m_connector.connect();
    m_connection.session->setOnAnswer(m_onAnswer);
    m_onAnswer();
    // This may be another server by now.
    ++m_epoch;
    m_readerEpoch = 0;
    m_last = {};
    m_slowness = {};
    m_budget.renewAllowance(m_clock->steady());
    if (!m_watchedSince) {
        m_watchedSince = m_clock->steady();
        m_cost.add(0, Instant(*m_watchedSince));
    }
}

Sample Poller::read(const Attention& attention)
{
    Round round{.poll = ++m_polls, .now = m_clock->now(), .urgentTables = m_urgency.urgentTables() + attention.tables};
    const bool isRaised = attention.isRaised || !round.urgentTables.isEmpty();
    round.share = m_share = (isRaised ? m_shares.incident : m_shares.calm) / (m_slowness.isSlow() ? 2 : 1);
    m_budget.advance(m_clock->steady(), m_share);

    StoreSession& session = *m_connection.session;
    SourceReader& reader = *m_connection.reader;
    const Seconds spentBefore = m_budget.spent();
    const int tripsBefore = session.roundTrips();
    if (m_budget.allowsPoll() || !m_last.discovered) {
        int mostTrips = steadyRoundTrips;
        for (int trips = 0;;) {
            round.requests.clear();
            reader.prepare(round);
            mostTrips = reader.isStarting() ? startingRoundTrips : mostTrips;
            if (round.requests.empty() || trips >= mostTrips)
                break;
            const Seconds began = steadyNow();
            const auto cost = run(std::move(round.requests));
            if (cost && trips++ == 0)
                m_slowness.add(*cost, steadyNow() - began);
        }
        m_budget.endPoll();
        m_last = reader.sample(m_clock->now());
        m_epoch += std::exchange(m_readerEpoch, m_last.epoch) == m_last.epoch ? 0 : 1;
    } else {
        // The last figures say how old they are.
        ping();
        round.isRationed = true;
    }

    m_last.at = m_clock->now();
    m_last.isSlow = m_slowness.isSlow();
    m_last.cost = {coreShare(),
                   session.roundTrips() - tripsBefore,
                   m_budget.takeWasBinding() || round.isRationed,
                   m_budget.spent() - spentBefore,
                   m_share,
                   isRaised};
    m_urgency.observe(m_last);
    return m_last;
}

std::optional<Seconds> Poller::run(std::vector<Request> requests)
{
    const std::vector<Budget::Admitted> admitted = m_budget.admit(std::move(requests));
    if (admitted.empty())
        return std::nullopt;
    std::vector<Batch> batches;
    batches.reserve(admitted.size());
    for (const Budget::Admitted& each : admitted)
        batches.push_back(each.request.prepare());
    std::vector<Reply> replies = m_connection.session->run(batches);

    const Seconds before = m_budget.spent();
    const Seconds aheadOfMachine = m_clock->now() - clockNow();
    for (size_t i = 0; i < admitted.size(); ++i) {
        replies[i].cost = m_budget.settle(admitted[i], replies[i].cost);
        replies[i].at += aheadOfMachine;
        admitted[i].request.take(replies[i]);
    }
    return m_budget.spent() - before;
}

Rate Poller::coreShare()
{
    // Over less than a second, the first reading alone would look like a whole core.
    const Seconds now = m_clock->steady();
    const Rate micros = m_cost.add(std::llround(m_budget.spent().count() * 1e6), Instant(now));
    if (!micros.isKnown() || now - m_watchedSince.value_or(now) < 1s || m_polls < 2)
        return Rate::unavailable("needs a second poll");
    return {micros.value() / 1e6, Quality::Estimate, m_clock->now()};
}

void Poller::ping()
{
    m_connection.session->ping();
    m_onAnswer();
}

void Poller::rest(Seconds length)
{
    const Seconds end = steadyNow() + length;
    Seconds heardAt = steadyNow();
    while (m_connection.session) {
        const auto sessionSampleEvery = m_connection.reader->sessionSampleEvery(m_clock->now());
        const Seconds step = sessionSampleEvery.value_or(pingEvery);
        if (steadyNow() + step > end || !sleepUnlessStopped(m_stop, step))
            break;
        try {
            Round round{.poll = m_polls, .now = m_clock->now(), .share = m_share};
            if (sessionSampleEvery)
                m_connection.reader->prepareSessionSample(round);
            m_budget.advance(m_clock->steady(), m_share);
            const bool hasRun = run(std::move(round.requests)).has_value();
            if (!hasRun && steadyNow() - heardAt < pingEvery)
                continue;
            if (!hasRun)
                ping();
            heardAt = steadyNow();
        } catch (const std::exception& error) {
            m_connection = {};
            m_lostWhileResting = QString::fromUtf8(error.what());
            return;
        }
    }
    sleepUnlessStopped(m_stop, m_connection.session ? end - steadyNow() : std::min<Seconds>(end - steadyNow(), 10s));
}

} // namespace qs
