#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

QString sequenceAdvice(const Sample& sample, const SequenceUse& sequence)
{
    const QString widen = say("ALTER SEQUENCE %1 AS bigint NO MINVALUE NO MAXVALUE;", sequence.gauge.name);
    if (!sequence.endsAtColumn && sample.store.hasSequences)
        return "Let the sequence go further: " + widen;
    return say("Make the column wider: %1%2 %3 Do the same for each column that holds these ids.",
               sample.store.widenColumn.arg(sequence.columnTable, sequence.column),
               sequence.endsAtMaximum ? ' ' + widen : QString(), sample.store.wideningCost);
}

Finding sequenceFinding(const Sample& sample, const SequenceUse& sequence, Severity severity)
{
    const Gauge& gauge = sequence.gauge;
    const double percent = gauge.percent().value_or(0);
    const bool isSpent = percent >= 100;
    const auto left = gauge.timeLeft();
    const QString column = say("%1.%2", sequence.columnTable, sequence.column);
    Finding finding{
        .subject = {gauge.name, gauge.table},
        .severity = severity,
        .summary = isSpent ? say("the id sequence %1 has run out, so inserts fail", gauge.name)
                           : say("the id sequence %1 is %2%3 used%4", gauge.name,
                                 gauge.used.isLowerBound() ? "at least " : "", formatPercent(percent),
                                 left && gauge.runsOutAt() ? ", and runs out in " + formatDuration(*left) : ""),
        .cause =
            say("%1 Past that, every insert that needs an id fails, and an insert that meets a conflict uses an id "
                "too. %2",
                sequence.endsAtColumn ? say("The column %1 has the type %2, which holds %3 ids.", column,
                                            sequence.columnType, formatCount(gauge.limit.value_or(0)))
                                      : say("The sequence is set to end after %1 ids, although %2 could hold more.",
                                            formatCount(gauge.limit.value_or(0)), column),
                describeRunOut(gauge)),
        .nextStep = sequenceAdvice(sample, sequence),
        .evidence = {{"sequence", gauge.name}, {"column", column}, {"column_type", sequence.columnType}},
        .sql = evidenceFile(sample, "sequences",
                            {{"sequence_name", quoteLiteral(gauge.name)}, {"table", sequence.columnTable}}),
        .delays = isSpent ? queueIdsOf(sample, gauge.table) : std::vector<QueueId>()};
    addGaugeFacts(gauge, finding);
    return finding;
}

Outcome judgeSequences(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const auto& sequences = sample.health().sequences;
    if (!sequences.isKnown())
        return {.allUnknown = true, .whyUnknown = sequences.reason()};
    if (sequences->empty())
        return {.whyNotApplicable = "no queue table takes its ids from a sequence"};
    Outcome outcome;
    for (const SequenceUse& sequence : sequences.value()) {
        const Gauge& gauge = sequence.gauge;
        const Subject subject{gauge.name, gauge.table};
        const QString why = whyNotCurrent(gauge.used, sample.at);
        auto level = why.isEmpty() ? input.level(subject, gauge.percent().value_or(0)) : std::nullopt;
        // A short watch may have met a burst, which says nothing of the coming days.
        const Growth& growth = gauge.growth;
        if (const auto left = gauge.timeLeft();
            left && why.isEmpty() && growth.isSteady && growth.watchedFor >= 30min) {
            if (*left < 24h * 7)
                level = level && *left < 24h ? Severity::Critical : level.value_or(Severity::Warning);
        }
        if (level) {
            outcome.firing.push_back(sequenceFinding(sample, sequence, *level));
        } else if (sequence.isNarrow() && (!why.isEmpty() || gauge.used.isLowerBound())) {
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = say("%1: %2", gauge.name, why.isEmpty() ? "this role may not read the sequence" : why);
        }
    }
    return outcome;
}

} // namespace

Rule sequenceExhaustedRule()
{
    return {.id = "sequence-exhausted",
            .defaults = {LimitUnit::Number, {.warning = 75, .critical = 95}},
            .measure = "percent of the ids",
            .judge = judgeSequences,
            .scope = RuleScope::Server,
            .check = {"No id sequence is close to its end.", true}};
}

} // namespace qs
