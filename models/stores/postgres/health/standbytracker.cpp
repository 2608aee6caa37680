#include "models/stores/postgres/health/standbytracker.h"

#include "models/figures/format.h"

namespace qs {

/// Any standby is a moment behind. From here on, jobs that were taken would look stalled.
constexpr Seconds misleadingLag = 10s;

Replay StandbyTracker::update(const StatementGroup& answers, Instant now, std::vector<BlindSpot>& blindSpots)
{
    const auto rowOf = [&](const char* name) {
        return answers[name].rows.empty() ? DbRow::empty() : answers[name].rows.front();
    };
    const auto errorOf = [&](const char* name) {
        const auto& error = answers[name].error;
        return error ? error->message() : QString();
    };
    const DbRow received = rowOf("wal_received");
    const DbRow replayed = rowOf("wal_replayed");
    const DbRow receiver = rowOf("wal_receiver");
    Replay replay{.sinceLastCommit = replayed.seconds("since_commit"),
                  .isPaused = rowOf("wal_paused").flag("paused"),
                  .delay = replayed.seconds("delay").value_or(0s)};
    if (const QString why = errorOf("wal_paused"); !why.isEmpty())
        blindSpots.push_back({"whether this standby is paused", why});

    QString whyUnknown = errorOf("wal_received").isEmpty() ? errorOf("wal_replayed") : errorOf("wal_received");
    const Seconds silentFor = receiver.seconds("silent_for").value_or(0s);
    const Seconds timeout = receiver.seconds("timeout").value_or(0s);
    const bool isSilent = timeout > 0s && silentFor > timeout * 0.75;
    const bool isStreaming = !answers["wal_receiver"].rows.empty() && !isSilent &&
                             (receiver.isNull("status") || receiver.text("status") == u"streaming");
    if (isStreaming || isSilent || !m_heardAt)
        m_heardAt = isSilent ? now - silentFor : now;
    // Where the WAL functions are refused, the standby may share its primary's storage and never stream.
    if (whyUnknown.isEmpty() && !isStreaming && errorOf("wal_receiver").isEmpty()) {
        if (received.isNull("position") && replayed.flag("has_archive"))
            whyUnknown = "it replays WAL from an archive, and does not know how much more the primary has";
        else
            replay.isCutOff = true;
    }

    if (whyUnknown.isEmpty()) {
        // The primary's own word counts too: on a slow link, WAL waits before it is received.
        const qint64 end = std::max(received.integer("position"), receiver.integer("position"));
        replay.pendingBytes = std::max<qint64>(end - replayed.integer("position"), 0);
        replay.lag = replayLag(replay, end, replayed.integer("position"), now);
        if (replay.isCutOff)
            replay.lag = {std::max(now - m_heardAt.value_or(now), replay.lag.ifKnown().value_or(0s)), Quality::AtLeast,
                          now};
        else if (replay.pendingBytes == 0)
            whyUnknown = errorOf("wal_receiver");
    }
    // What comes once it is connected again has waited since before then.
    m_hasPassedOne = m_hasPassedOne && !replay.isCutOff;
    if (!whyUnknown.isEmpty()) {
        replay.lag = Age::unavailable(whyUnknown);
        // Aurora's replicas share their primary's storage, and answer "feature not supported".
        const auto& refusal = answers["wal_received"].error;
        const bool replaysWal = !refusal || refusal->kind() != ErrorKind::NotSupported;
        blindSpots.push_back(
            BlindSpot{"how far this standby is behind", whyUnknown}.preventing("standby-behind", replaysWal));
    }
    return replay;
}

Age StandbyTracker::replayLag(const Replay& replay, qint64 received, qint64 replayed, Instant now)
{
    constexpr size_t mostSightings = 10'000;
    if (m_unreplayed.empty() || (received > m_unreplayed.back().position && m_unreplayed.size() < mostSightings))
        m_unreplayed.push_back({now, received});
    while (!m_unreplayed.empty() && m_unreplayed.front().position <= replayed) {
        m_unreplayed.pop_front();
        m_hasPassedOne = true;
    }
    const Seconds waited = m_unreplayed.empty() ? 0s : now - m_unreplayed.front().at;
    if (m_hasPassedOne)
        return {waited, Quality::Estimate, now};
    if (!replay.sinceLastCommit)
        return {waited, Quality::AtLeast, now};
    // WAL that came a moment ago, after a quiet hour, is not an hour's lag.
    if (*replay.sinceLastCommit >= misleadingLag && waited < 2s && !replay.isPaused)
        return Age::unavailable("it has WAL to replay, and it is too early to say how long that takes");
    return {std::max(waited, *replay.sinceLastCommit), Quality::Estimate, now};
}

QString whyJobsAreOld(const Replay& replay)
{
    if (replay.isCutOff)
        return "this standby is cut off from its primary";
    if (replay.isPaused && replay.pendingBytes > 0)
        return "replay is paused on this standby";
    if (replay.lag.ifKnown() >= misleadingLag)
        return say("this standby is %1 behind its primary", formatReading(replay.lag));
    return replay.pendingBytes > 0 && !replay.lag.isKnown() ? "this standby may be behind its primary" : QString();
}

} // namespace qs
