#include "models/stores/sql/readers/clockreader.h"

#include <cmath>

namespace qs {

void ClockReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    const SqlPart& sql = table.layout.status.lastWrite;
    if (!sql)
        return;
    // The answer must come before the false alerts that a wrong zone would open.
    m_hurryUntil = m_hurryUntil.value_or(round.now + 10s);
    if (m_offset == 0s && round.now < m_hurryUntil && std::exchange(m_hurriedInPoll, round.poll) != round.poll)
        m_lastWrite.hurry();
    const auto parse = [](const Reply& reply) -> std::optional<Write> {
        const DbRow row = reply.rows().empty() ? DbRow::empty() : reply.rows().front();
        const auto ago = row.seconds("ago");
        return ago ? std::optional(Write{row.number("stamp").value_or(0), *ago}) : std::nullopt;
    };
    m_lastWrite.offer(
        round, changes,
        [&sql, parse] {
            return Query<std::optional<Write>>{{{{sql.text}}, Planner::IndexesOnly, 100ms}, parse};
        },
        [this](const std::optional<Write>& write, const Reply& reply) {
            if (write)
                note(*write, reply.at);
        });
}

void ClockReader::note(const Write& write, Instant at)
{
    constexpr Seconds zoneStep = 15min;
    const Seconds offset = zoneStep * std::floor((write.ago + 10s) / zoneStep);
    const bool isZone = std::chrono::abs(offset) >= 1h && std::chrono::abs(offset) <= 14h;
    const bool looksFresh = write.ago - offset < 30s;
    if (looksFresh && offset == 0s) {
        m_offset = 0s;
        m_suspect.reset();
    } else if (looksFresh && isZone) {
        // One old row has such an age now and then. A later row with the same offset settles it.
        if (m_suspect && m_suspect->ago == offset && write.stamp > m_suspect->stamp)
            m_offset = offset;
        m_suspect = {write.stamp, offset};
        m_hurryUntil = at + 10s;
    } else if (isZone && offset < 0s && m_offset == 0s) { // nothing is written in the future
        m_offset = offset;
    }
}

void ClockReader::complete(const QueueTable& table, TableStats& stats) const
{
    if (!table.layout.status.lastWrite)
        stats.clockOffset = Age::notApplicable("its times have a zone");
    else if (!m_lastWrite.answer().isKnown())
        stats.clockOffset = Age::unavailable(m_lastWrite.answer().reason());
    else
        stats.clockOffset = {m_offset, Quality::Exact, m_lastWrite.trueAt()};
}

} // namespace qs
