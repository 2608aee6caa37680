#include "models/stores/sql/search/jobscan.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

#include <span>

namespace qs {

namespace {

constexpr size_t tablesInRoundTrip = 100;
/// After this long, a scan rests for as long as it reads.
constexpr Seconds fullSpeedTime = 5s;

class ScanRun
{
public:
    ScanRun(const JobScan& scan, StoreSession& session, std::stop_token stop)
        : m_scan(scan), m_session(session), m_stop(std::move(stop))
    {
    }

    ScanProgress run(const std::vector<JobTable>& tables, const JobFilter& filter)
    {
        m_isById = !filter.id.isEmpty() || !filter.picked.empty();
        std::vector<Target> targets;
        for (const JobTable& table : tables) {
            try {
                const JobSql sql(table);
                const QString further = m_scan.narrow(sql);
                if (const auto where = further.isEmpty() ? std::nullopt : sql.where(filter))
                    targets.push_back({sql, say("%1 AND %2", *where, further)});
            } catch (const Error& error) {
                complain(JobSql(table), error.message());
            }
        }
        m_unopened = targets.size();
        for (size_t first = 0; first < targets.size() && mayGoOn(); first += tablesInRoundTrip) {
            const auto some = std::span(targets).subspan(first, std::min(tablesInRoundTrip, targets.size() - first));
            readWholeOrOpen(some);
            m_unopened -= some.size();
            report();
        }
        const bool tookSteps = !m_walks.empty();
        walk();
        if (tookSteps && !m_hasRows && isAtEnd()) {
            for (Walk& each : m_walks)
                each.hasEnded = !each.cursor->turnToNewPages(m_session);
            walk();
        }
        m_progress.isComplete = isAtEnd() && m_progress.problems.isEmpty();
        m_progress.fraction = isAtEnd() ? 1 : m_progress.fraction;
        return m_progress;
    }

private:
    struct Target {
        JobSql sql;
        QString where;
    };
    struct Walk {
        Target target;
        bool hasEnded = false;
        std::unique_ptr<TableCursor> cursor;
        int lockWaits = 0;
    };

    bool mayGoOn() const { return !m_stop.stop_requested() && steadyNow() - m_began < m_scan.timeLimit; }
    bool isAtEnd() const { return m_unopened == 0 && std::ranges::all_of(m_walks, &Walk::hasEnded); }

    void complain(const JobSql& sql, const QString& why)
    {
        constexpr qsizetype mostProblems = 20;
        if (m_progress.problems.size() < mostProblems)
            m_progress.problems << say("%1 could not be searched: %2.", sql.table().name, why);
    }

    void complainUnlessEmpty(const JobSql& sql, const SqlError& error)
    {
        // An id of the wrong type is no job's id.
        const bool isNoId = m_isById && error.kind() == ErrorKind::BadValue;
        if (!isNoId && !(sql.jobs().isArchive && error.kind() == ErrorKind::NoSuchTable))
            complain(sql, error.isLockTimeout() ? "it is locked" : error.message());
    }

    QString wholeStatement(const Target& target) const
    {
        return m_scan.statement(target.sql, {target.sql.table().reference, target.where});
    }

    void take(const Target& target, const Reply& reply)
    {
        m_hasRows = m_hasRows || !reply.rows().empty();
        m_scan.take(target.sql, reply);
    }

    /// Splits them into those that seem cheap to read whole, and the others.
    std::pair<std::vector<Target>, std::vector<Target>> byCost(std::span<const Target> targets)
    {
        std::vector<Target> cheap;
        std::vector<Target> costly;
        const auto isCheapToRead = sqlOf(targets.front().sql.dialect()).isCheapToRead;
        if (!isCheapToRead) {
            (m_isById ? cheap : costly).assign(targets.begin(), targets.end());
            return {cheap, costly};
        }
        std::vector<Batch> batches;
        std::vector<Query<bool>> queries;
        for (const Target& target : targets)
            batches.push_back(queries.emplace_back(isCheapToRead(target.sql.table(), target.where)).batch);
        const std::vector<Reply> replies = m_session.run(batches);
        for (size_t i = 0; i < targets.size(); ++i) {
            if (const auto& error = replies[i].answers.front().error)
                complainUnlessEmpty(targets[i].sql, *error);
            else
                (queries[i].parse(replies[i]) ? cheap : costly).push_back(targets[i]);
        }
        return {cheap, costly};
    }

    void readWholeOrOpen(std::span<const Target> targets)
    {
        auto [cheap, costly] = byCost(targets);
        std::vector<Batch> batches;
        for (const Target& target : cheap)
            batches.push_back({{{wholeStatement(target)}}});
        const std::vector<Reply> replies = m_session.run(batches);
        for (size_t i = 0; i < cheap.size(); ++i) {
            const auto& error = replies[i].answers.front().error;
            if (!error)
                take(cheap[i], replies[i]);
            else if (error->isCancelled() || error->isLockTimeout())
                costly.push_back(cheap[i]);
            else
                complainUnlessEmpty(cheap[i].sql, *error);
        }
        m_weightDone += static_cast<double>(targets.size() - costly.size());
        for (const Target& target : costly) {
            try {
                for (auto& cursor : sqlOf(target.sql.dialect()).cursors(m_session, target.sql))
                    m_walks.push_back({target, cursor->isAtEnd(), std::move(cursor)});
            } catch (const SqlError& error) {
                complainUnlessEmpty(target.sql, error);
            }
        }
    }

    /// Takes the tables in turn, so that the newest jobs of each come first.
    void walk()
    {
        while (mayGoOn() && !std::ranges::all_of(m_walks, &Walk::hasEnded)) {
            for (Walk& each : m_walks) {
                if (!each.hasEnded && mayGoOn())
                    step(each);
            }
        }
    }

    void step(Walk& walk)
    {
        const Target& target = walk.target;
        Seconds took = statementTimeLimit;
        try {
            RowRange range = walk.cursor->range(m_session);
            range.where = say("%1 AND %2", range.where, target.where);
            const Reply reply = m_session.run({Batch{{{m_scan.statement(target.sql, range)}}}}).front();
            take(target, reply);
            walk.cursor->moveOn(took = reply.cost);
            walk.hasEnded = walk.cursor->isAtEnd();
            walk.lockWaits = 0;
        } catch (const SqlError& error) {
            constexpr int mostLockWaits = 10;
            const bool triesAgain =
                error.isCancelled() ? walk.cursor->narrow() : error.isLockTimeout() && ++walk.lockWaits < mostLockWaits;
            if (!triesAgain)
                complainUnlessEmpty(target.sql, error);
            walk.hasEnded = !triesAgain;
            took = 100ms;
        }
        report();
        if (steadyNow() - m_began > fullSpeedTime && !walk.hasEnded)
            sleepUnlessStopped(m_stop, took);
    }

    void report()
    {
        double done = m_weightDone;
        double all = m_weightDone + static_cast<double>(m_unopened);
        for (const Walk& each : m_walks) {
            done += each.cursor->weight() * each.cursor->fractionDone();
            all += each.cursor->weight();
        }
        m_progress.fraction = done / std::max(all, 1.0);
        m_scan.report(m_progress);
    }

    const JobScan& m_scan;
    StoreSession& m_session;
    std::stop_token m_stop;
    Seconds m_began = steadyNow();
    bool m_isById = false;
    bool m_hasRows = false;
    size_t m_unopened = 0;
    double m_weightDone = 0;
    std::vector<Walk> m_walks;
    ScanProgress m_progress;
};

} // namespace

ScanProgress JobScan::run(StoreSession& session, const std::vector<JobTable>& tables, const JobFilter& filter,
                          const std::stop_token& stop) const
{
    return ScanRun(*this, session, stop).run(tables, filter);
}

} // namespace qs
