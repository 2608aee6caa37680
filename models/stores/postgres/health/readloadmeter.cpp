#include "models/stores/postgres/health/readloadmeter.h"

#include "models/text/statementtext.h"

namespace qs {

void ReadLoadMeter::countRowsOf(std::span<Request> requests, const QueueTable& table)
{
    for (Request& request : requests) {
        request.prepare = [prepare = std::move(request.prepare), &table] {
            Batch batch = prepare();
            batch.statements.insert(batch.statements.begin(), table.readCounter());
            batch.statements.push_back(batch.statements.front());
            return batch;
        };
        request.take = [this, take = std::move(request.take)](Reply reply) {
            const Answer& after = reply.answers.back();
            if (!after.error)
                m_own += after.rows.at(0).integer("rows") - reply.rows().at(0).integer("rows");
            else if (after.error->isCancelled()) // it read much, and nobody knows how much
                m_marks.clear();
            reply.answers = {reply.answers.begin() + 1, reply.answers.end() - 1};
            take(reply);
        };
    }
}

void ReadLoadMeter::prepare(Round& round, const QueueTable& table)
{
    if (!m_isHeavy)
        return;
    // The alert needs their first answers, which must not wait until a slow scan has been paid off.
    for (Pacer* query : {&m_extension, &m_statement})
        query->purpose = query->hasRun() ? Purpose::Detail : Purpose::Count;
    m_extension.offer(round, {}, [] { return rowsQuery({sqlFile("postgres/statements_schema")}); });
    if (!m_extension.answer().isKnown() || m_extension.answer()->empty())
        return;
    m_statement.offer(round, {}, [schema = m_extension.answer()->front().text("schema"), &table] {
        return rowsQuery({sqlFile("postgres/heaviest_statement", {{"schema", schema}}), {table.bareName}});
    });
}

void ReadLoadMeter::update(TableStats& stats, Instant now)
{
    // Backends report about once a second, so shorter steps would see nothing half the time.
    constexpr Seconds step = 1400ms;
    constexpr size_t marksKept = 7;
    Mark mark{now, 0, 0, m_ownBeforePoll};
    m_ownBeforePoll = m_own;
    for (const PartitionStats& partition : stats.partitions) {
        mark.read += partition.rowsRead;
        mark.changed += partition.rowsChanged;
    }
    if (!stats.updates.isKnown())
        m_marks.clear();
    if (m_marks.empty() || mark.at - m_marks.back().at >= step)
        m_marks.push_back(mark);
    if (m_marks.size() > marksKept)
        m_marks.pop_front();
    if (m_marks.size() < 3)
        return;

    // Our own reads may be reported a step late, so two steps' worth are taken off each.
    // The median leaves out a single large query.
    std::vector<double> rates;
    for (size_t i = 1; i < m_marks.size(); ++i) {
        const qint64 own = m_marks[i].own - m_marks[i < 2 ? 0 : i - 2].own;
        const Seconds span = m_marks[i].at - m_marks[i - 1].at;
        rates.push_back(static_cast<double>(m_marks[i].read - m_marks[i - 1].read - own) / span.count());
    }
    std::sort(rates.begin(), rates.end());
    const Seconds span = m_marks.back().at - m_marks.front().at;
    ReadLoad load{std::max(0.0, rates[(rates.size() - 1) / 2]),
                  static_cast<double>(m_marks.back().changed - m_marks.front().changed) / span.count()};
    m_isHeavy = load.isHeavy();
    if (m_isHeavy && m_statement.answer().isKnown() && !m_statement.answer()->empty())
        load.statement = withoutLiterals(m_statement.answer()->front().text("query"), Quoting::Standard);
    stats.readLoad = {load, Quality::Estimate, now};
}

} // namespace qs
