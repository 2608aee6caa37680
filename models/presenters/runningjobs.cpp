#include "models/presenters/runningjobs.h"

#include "models/figures/format.h"

#include <algorithm>

namespace qs {

namespace {

/// Two searches that are further apart do not date a job well enough.
constexpr Seconds widestDating = 15s;

/// A job that is retried starts anew.
QString runKeyOf(const Job& job)
{
    return say("%1\n%2\n%3\n%4", job.queue.table, job.queue.name, job.id, job.attempts.value_or(0));
}

struct UsualRun {
    Seconds typical;
    /// Hardly any job takes longer.
    Seconds limit;
    QString origin;
};

std::optional<UsualRun> usualRunIn(const Histogram& runs, const QString& origin)
{
    if (runs.jobs() < 5)
        return std::nullopt;
    const Seconds slow = runs.percentile(0.99).value_or(0s);
    return UsualRun{runs.percentile(0.5).value_or(0s), slow * 2,
                    say("The median of its kind %1; 99% took up to %2", origin, formatDuration(slow))};
}

std::optional<UsualRun> usualRunOf(const Job& job, const Sample& sample, const std::vector<Capacity>& capacities,
                                   const TimesByKind& earlier)
{
    const QString kind = job.kind.isEmpty() ? job.queue.name : job.kind;
    if (const auto stored = earlier.find({job.queue, kind}); stored != earlier.end()) {
        if (auto usual = usualRunIn(stored->second.run, "in the last day"))
            return usual;
    }
    const QueueStats* queue = sample.queue(job.queue);
    if (!queue)
        return std::nullopt;
    if (queue->times.isKnown())
        return usualRunIn(queue->times->byKind.value(kind).run, "in the last 5 min");
    const auto mean = capacities[static_cast<size_t>(queue - sample.queues.data())].runTime;
    if (!mean)
        return std::nullopt;
    return UsualRun{*mean, *mean * 10, "The mean of its queue of late: the running jobs over the jobs a second"};
}

Cell againstUsual(Seconds least, const std::optional<Seconds>& most, const std::optional<UsualRun>& usual)
{
    if (usual && least > std::max<Seconds>(usual->limit, 1s)) {
        const double times = least / std::max(usual->typical, Histogram::shortest);
        return {Health::Warning, say("%1× usual", formatNumber(times < 10 ? times : std::round(times)))};
    }
    if (!usual)
        return {Health::Unknown, "no usual"};
    if (most && *most <= std::max<Seconds>(usual->limit, 1s))
        return {Health::Healthy, "as usual"};
    return most ? Cell(Health::Info, "just started") : Cell(Health::Unknown, "start unknown");
}

} // namespace

void RunningJobs::take(const JobMatches& matches, TimeRange searched)
{
    QHash<QString, Entry> known;
    for (const Entry& entry : m_entries)
        known.insert(runKeyOf(entry.job), entry);
    m_entries.clear();
    for (const Job& job : matches.jobs) {
        Entry fresh{job, m_wholeListAt, searched.to};
        if (fresh.earliest && job.createdAt < searched.to)
            fresh.earliest = std::max(fresh.earliest, job.createdAt);
        if (fresh.earliest && fresh.latest - *fresh.earliest > widestDating)
            fresh.earliest.reset();
        m_entries.push_back(known.value(runKeyOf(job), fresh));
    }
    std::ranges::reverse(m_entries);
    const bool isWhole = matches.isComplete && matches.matched == std::ssize(matches.jobs);
    m_wholeListAt = isWhole ? std::optional(searched.from) : std::nullopt;
    m_listedAt = searched.to;
}

std::optional<JobRef> RunningJobs::nextToDate() const
{
    const auto found =
        std::ranges::find_if(m_entries, [](const Entry& each) { return !each.earliest && !each.wasRead; });
    return found == m_entries.end() ? std::nullopt : std::optional(found->job.ref());
}

void RunningJobs::date(const JobRef& job, std::optional<Instant> startedAt)
{
    for (Entry& entry : m_entries) {
        if (entry.job.ref() != job)
            continue;
        entry.wasRead = true;
        if (startedAt)
            entry.earliest = entry.latest = std::min(*startedAt, m_listedAt);
    }
}

std::optional<JobRef> RunningJobs::jobOf(const QString& rowKey) const
{
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& each) { return runKeyOf(each.job) == rowKey; });
    return found == m_entries.end() ? std::nullopt : std::optional(found->job.ref());
}

Table RunningJobs::table(const Sample& sample, const std::vector<Capacity>& capacities,
                         const TimesByKind& earlier) const
{
    Table table{{"State", "Elapsed", "Usual", "Kind", "Queue", "Job"}, {}, "No job is running"};
    for (const Entry& entry : m_entries) {
        const Seconds least = m_listedAt - entry.latest;
        const auto most = entry.earliest ? std::optional(m_listedAt - *entry.earliest) : std::nullopt;
        Cell elapsed(least > 0s ? "≥" + formatDuration(least) : "?", least.count());
        if (most == least)
            elapsed.text = formatDuration(least);
        else if (most)
            elapsed.text = least > 0s ? "≈" + formatDuration((least + *most) / 2) : "<" + formatDuration(*most);

        const auto usual = usualRunOf(entry.job, sample, capacities, earlier);
        Cell typical = usual ? Cell(std::optional(usual->typical)) : Cell("?", -1);
        typical.tip = usual ? usual->origin : "Too few runs of its kind are on record";
        table.rows.push_back({runKeyOf(entry.job),
                              {againstUsual(least, most, usual), elapsed, typical, oneLine(entry.job.kind),
                               sample.labelOf(entry.job.queue), oneLine(entry.job.id)}});
    }
    std::ranges::stable_sort(table.rows, std::greater(), [](const Row& row) {
        return std::pair(row.cells[0].health == Health::Warning, row.cells[1].number);
    });
    if (std::ranges::all_of(m_entries, [](const Entry& each) {
            return each.job.kind.isEmpty() || each.job.kind == each.job.queue.name;
        }))
        table.removeColumn("Kind");
    return table;
}

} // namespace qs
