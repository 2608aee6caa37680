#include "models/rules/fetchindex.h"

#include "models/libraries/libraries.h"
#include "models/rules/backlog.h"

namespace qs {

QString UnservedPartition::describeFound() const
{
    if (!nearest)
        return "none";
    const char* state = nearest->valid ? "" : nearest->building ? ", being built" : ", INVALID";
    return say("%1 %2%3", nearest->bareName, nearest->shape, state);
}

std::vector<UnservedPartition> unservedPartitions(const TableStats& table)
{
    std::vector<UnservedPartition> unserved;
    if (table.wantedIndex.isEmpty() || !table.indexes.isKnown())
        return unserved;
    for (const PartitionStats& partition : table.partitions) {
        const IndexStats* nearest = nullptr;
        for (const IndexStats& index : table.indexes.value()) {
            if (index.partition == partition.oid && index.fit > (nearest ? nearest->fit : IndexFit::Unrelated))
                nearest = &index;
        }
        if (!nearest || nearest->fit != IndexFit::Serves)
            unserved.push_back({&partition, nearest});
    }
    return unserved;
}

static Outcome judgeFetchIndex(const RuleInput& input)
{
    const Sample& sample = input.sample();
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.indexes.isKnown())
            outcome.unknown.push_back(subject);
        const auto unserved = unservedPartitions(table);
        if (unserved.empty())
            return;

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
        addLibraryFetchIndexFixes(table, finding.actions);
        if (worst)
            finding.addFetch(worst->fetch.value());
        outcome.firing.push_back(finding);
    });
}

Rule fetchIndexRule()
{
    return {.id = "fetch-index", .defaults = {.limits = {.hold = 2s}}, .judge = judgeFetchIndex};
}

} // namespace qs
