#pragma once

#include "models/config/budgetshares.h"
#include "models/polling/budget.h"
#include "models/polling/clock.h"
#include "models/polling/slowness.h"
#include "models/polling/urgency.h"
#include "models/stores/ratemeter.h"
#include "models/stores/sourcereader.h"
#include "models/stores/storesession.h"

namespace qs {

/// How to reach one source, and how to read it.
struct Connector {
    struct Connection {
        std::unique_ptr<StoreSession> session;
        std::unique_ptr<SourceReader> reader;
    };

    /// Throws an Error.
    std::function<Connection()> connect;
    bool hasServerHealth = false;
};

/// Polls one source of any kind: it connects and reconnects, runs what the reader asks for as far as the budget allows,
/// and keeps count of epochs. It stays on one thread, never the GUI's.
class Poller
{
public:
    /// Round trips in a poll, unless some table has no figures yet.
    static constexpr int steadyRoundTrips = 4;
    /// However long the interval, the store is asked for a sign of life this often.
    static constexpr Seconds pingEvery = 3s;

    Poller(Connector connector, BudgetShares shares, std::shared_ptr<Clock> clock, std::stop_token stop);

    /// Connects if need be and polls once. Failures are part of the sample.
    Sample poll(const Attention& attention = {});
    /// Waits for the next poll. It ends early if the connection is lost.
    void rest(Seconds length);

    SqlByTable describedSql() const { return m_connection.reader ? m_connection.reader->describedSql() : SqlByTable(); }
    /// Called on this thread whenever the store has answered anything.
    void setOnAnswer(std::function<void()> call) { m_onAnswer = std::move(call); }

private:
    void connect();
    bool hasClockJumped();
    Sample read(const Attention& attention);
    /// Runs what the budget admits; returns its cost, if it admitted any.
    std::optional<Seconds> run(std::vector<Request> requests);
    void ping();
    Rate coreShare();

    Connector m_connector;
    BudgetShares m_shares;
    std::shared_ptr<Clock> m_clock;
    std::stop_token m_stop;
    std::function<void()> m_onAnswer = [] {};

    Connector::Connection m_connection;
    QString m_lostWhileResting;
    int m_polls = 0;
    int m_epoch = 0;
    int m_readerEpoch = 0;
    std::optional<Seconds> m_clockOffset;

    Budget m_budget;
    double m_share = 0;
    UrgencyTracker m_urgency;
    SlownessMeter m_slowness;
    RateMeter m_cost{1min};
    std::optional<Seconds> m_watchedSince;
    Sample m_last;
};

} // namespace qs
