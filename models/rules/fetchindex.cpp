#include "models/figures/indexfit.h"
#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

#include <QRegularExpression>

namespace qs {

static Finding missingOnWholeTable(const RuleInput& input, const TableStats& table)
{
    const Sample& sample = input.sample();
    const std::vector<QueueId> slow = slowQueues(sample, table.name);
    Finding finding{
        .subject = Subject::of(table),
        .severity = slow.empty() ? Severity::Info : Severity::Warning,
        .summary = say("the fetch index of %1 is missing", table.name),
        .cause = "No index gives the jobs in the fetch's order. Each fetch reads and sorts the backlog, and "
                 "one that locks its rows keeps the other workers from them.",
        .nextStep = say("Build an index on %1, online.", table.wantedIndex),
        .evidence = {{"table", table.name}, {"problem", QString("missing")}, {"index_wanted", table.wantedIndex}},
        .sql = evidenceSql("indexes", input, Subject::of(table)),
        .actions = {"rebuild-fetch-index:" + table.name},
        .delays = slow};
    if (!slow.empty()) {
        const FetchCost& fetch = sample.queue(slow.front())->fetch.value();
        finding.summary += fetch.timedOut ? ", so each fetch takes over " + formatDuration(fetch.time)
                                          : ", so each fetch reads " + formatCount(fetch.rowsRead, "row");
        finding.addFetch(fetch);
        std::erase_if(finding.evidence, [](const Fact& fact) { return fact.key == u"fetch_buffers"; });
    }
    return finding;
}

/// An index in the right order still makes a slow fetch if jobs that failed for good are kept at its front.
static std::optional<Finding> failedJobsInTheWay(const RuleInput& input, const TableStats& table)
{
    const Sample& sample = input.sample();
    const std::vector<QueueId> slow = slowQueues(sample, table.name);
    if (slow.empty() || !table.indexes.isKnown())
        return std::nullopt;
    const auto holdsAllRows = [](const IndexStats& index) {
        return index.fit == IndexFit::Serves && !index.shape.contains(" WHERE ");
    };
    const auto index = std::find_if(table.indexes->begin(), table.indexes->end(), holdsAllRows);
    // Where the index has the state among its keys, the fetch never meets a failed job.
    static const QRegularExpression stateKey(R"(\b(state|status)\b)");
    if (index == table.indexes->end() || index->shape.contains(stateKey))
        return std::nullopt;
    qint64 failed = 0;
    for (const QueueStats& queue : sample.queues)
        failed += queue.id.table == table.name ? input.bounds(queue.failed).lowest().value_or(0) : 0;
    const FetchCost& fetch = sample.queue(slow.front())->fetch.value();
    if (fetch.sorts || fetch.rowsRead < 2000 || failed < fetch.rowsRead / 2 ||
        !input.bounds(table.deadTuples).provesBelow(fetch.rowsRead / 2))
        return std::nullopt;
    Finding finding{.subject = Subject::of(table),
                    .summary = say("the fetch index of %1 holds failed jobs too, so each fetch reads %2", table.name,
                                   formatCount(fetch.rowsRead, "row")),
                    .cause = say("The table keeps at least %1, and the fetch steps over those that come before the "
                                 "first ready job.",
                                 formatCount(failed, "failed job")),
                    .nextStep =
                        say("Delete the failed jobs that you no longer need, or build an index on %1 that leaves "
                            "them out, concurrently.",
                            index->shape),
                    .evidence = {{"table", table.name},
                                 {"index_found", index->bareName + ' ' + index->shape},
                                 {"failed", Count::atLeast(failed)}},
                    .sql = evidenceSql("indexes", input, Subject::of(table)),
                    .delays = slow};
    finding.addFetch(fetch);
    return finding;
}

static Outcome judgeFetchIndex(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const auto hasNoOrder = [](const TableStats& table) { return table.wantedIndex.isEmpty(); };
    if (std::all_of(sample.tables.begin(), sample.tables.end(), hasNoOrder))
        return {.whyNotApplicable = "the order in which workers fetch is not known for any table"};
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (hasNoOrder(table))
            return;
        if (!table.indexes.isKnown())
            return markUnknown(outcome, subject, "the indexes of " + table.name, table.indexes.reason());
        if (table.deadTuples.quality() == Quality::NotApplicable) {
            if (lacksFetchIndex(table))
                outcome.firing.push_back(missingOnWholeTable(input, table));
            return;
        }
        if (!table.deadTuples.isKnown())
            markUnknown(outcome, subject, "the partitions of " + table.name, table.deadTuples.reason());
        const auto unserved = unservedPartitions(table);
        if (unserved.empty()) {
            if (auto finding = failedJobsInTheWay(input, table))
                outcome.firing.push_back(std::move(*finding));
            return;
        }

        // The partition to lead with is one whose fetch is suffering.
        const UnservedPartition* lead = &unserved.front();
        const QueueStats* worst = nullptr;
        std::vector<QueueId> delayed;
        for (const QueueId& id : slowQueues(sample, table.name)) {
            const QueueStats* queue = sample.queue(id);
            const auto hit = std::find_if(unserved.begin(), unserved.end(), [&](const UnservedPartition& each) {
                return queue->fetch->partitions.contains(each.partition->bareName);
            });
            if (hit == unserved.end())
                continue;
            delayed.push_back(id);
            if (!worst || queue->fetch->rowsRead > worst->fetch->rowsRead) {
                worst = queue;
                lead = &*hit;
            }
        }
        QStringList names;
        for (const UnservedPartition& each : unserved)
            names << each.partition->name;
        const char* problem = !lead->nearest                            ? "is missing"
                              : lead->nearest->fit == IndexFit::Invalid ? "is INVALID"
                                                                        : "has the wrong shape";
        Finding finding{
            .subject = subject,
            .severity = worst ? Severity::Warning : Severity::Info,
            .summary = say("the fetch index of %1 %2%3", lead->partition->name, problem,
                           !worst ? ""
                           : worst->fetch->timedOut
                               ? ", so each fetch takes over " + formatDuration(worst->fetch->time)
                               : say(", so each fetch reads %1", formatCount(worst->fetch->rowsRead, "row"))),
            .cause =
                worst ? "No index gives the jobs in the fetch's order, so the deeper the backlog, the slower it drains."
                      : "It does no harm while the queue is short. A backlog would make every fetch read and sort all "
                        "of it.",
            .nextStep = say("Build an index on %1, concurrently.", table.wantedIndex),
            .evidence = {{"table", lead->partition->name},
                         {"problem", QString(problem).section(' ', 1).remove("the ").toLower()},
                         {"index_found", lead->describeFound()},
                         {"index_wanted", table.wantedIndex},
                         {"partitions", names}},
            .sql = evidenceSql("indexes", input, subject),
            .actions = {"rebuild-fetch-index:" + table.name},
            .delays = delayed};
        if (worst)
            finding.addFetch(worst->fetch.value());
        outcome.firing.push_back(finding);
    });
}

Rule fetchIndexRule()
{
    return {.id = "fetch-index",
            .defaults = {.limits = {.hold = 2s}},
            .judge = judgeFetchIndex,
            .scope = RuleScope::Server,
            .check = {"Each queue table has an index that fits its fetch."}};
}

} // namespace qs
