#include "models/stores/postgres/actions/proof.h"

#include "models/figures/format.h"
#include "models/stores/pacedquery.h"
#include "models/stores/postgres/actions/jobcounts.h"
#include "models/stores/postgres/health/fetchprobe.h"

#include <thread>

namespace qs {

namespace {

/// By how much the depth falls in a second; only exact counts can show that.
Rate drainRate(const ActionContext& context, const QueueTable& table, const QString& queue)
{
    const auto ready = [&] {
        for (const QueueStats& each : countJobs(context, table)) {
            if (each.id.name == queue)
                return each.ready;
        }
        return Count();
    };
    const Count first = ready();
    if (!first.isExact() || first.value() == 0)
        return Rate::unavailable(first.isExact() ? "nothing is ready" : "too many to count");
    std::this_thread::sleep_for(700ms);
    const Count second = ready();
    if (!second.isExact())
        return Rate::unavailable("too many to count");
    return Rate::estimate(static_cast<double>(first.value() - second.value()) /
                          (second.readAt() - first.readAt()).count());
}

} // namespace

Proof::Proof(const ActionContext& context, const Plan& plan) : m_plan(plan)
{
    for (const QString& name : plan.tables) {
        const QueueTable& table = context.table(name);
        const auto queues = countJobs(context, table);
        const auto deepest = std::max_element(queues.begin(), queues.end(),
                                              [](auto& a, auto& b) { return a.ready.ifKnown() < b.ready.ifKnown(); });
        QStringList orders{table.layout.fetch.order.text, table.layout.fetch.otherOrder.text};
        orders.removeAll(QString());
        if (deepest != queues.end())
            m_fetches[name] = {deepest->id.name, orders};
    }
    m_before = measure(context);
}

std::vector<Measurement> Proof::conclude(const ActionContext& context) const
{
    std::vector<Measurement> proof;
    const Values after = measure(context);
    for (const auto& before : m_before) {
        const auto match =
            std::find_if(after.begin(), after.end(), [&](const auto& each) { return each.first == before.first; });
        const Value now = match == after.end() ? Value{"unknown"} : match->second;
        proof.push_back({before.first, before.second.text, now.text, before.second.number, now.number});
        // A change that rounding hides needs no remark.
        if (const auto& old = before.second.number; old && now.number && before.second.text != now.text)
            proof.back().remark = remarkOn(now.figure, *old, *now.number);
    }
    return proof;
}

Proof::Values Proof::measure(const ActionContext& context) const
{
    Values values;
    for (const QString& name : m_plan.tables)
        measureTable(context, context.table(name), values);
    for (const auto& [what, sql] : m_plan.probes.asKeyValueRange())
        values.push_back({what, {context.connection.read({say("SELECT %1 AS value", sql)}).at(0).text("value")}});
    for (const int pid : m_plan.sessions) {
        const Session* session = context.sample.session(pid);
        values.push_back({say("pid %1", pid), {session ? session->state : "gone"}});
    }
    if (!m_plan.sessions.empty() && context.sample.health().horizon.isKnown()) {
        const qint64 age = context.sample.health().horizon->xidAge();
        const auto& sessions = context.sample.health().sessions.value();
        const qint64 waiting =
            std::count_if(sessions.begin(), sessions.end(), [](auto& each) { return !each.blockedBy.empty(); });
        values.push_back({"age of the xmin horizon", {formatCount(age), age, ProofFigure::HorizonAge}});
        values.push_back({"sessions waiting for a lock", {formatCount(waiting), waiting, ProofFigure::LockWaiters}});
    }
    return values;
}

void Proof::measureTable(const ActionContext& context, const QueueTable& table, Values& values) const
{
    const auto add = [&](const QString& what, const QString& text, std::optional<double> number = {},
                         ProofFigure figure = ProofFigure::Other) {
        values.push_back({m_plan.tables.size() > 1 ? table.name + ": " + what : what, {text, number, figure}});
    };
    const TableStats& stats = context.stats(table);
    if (const auto version = stats.schema.valueOr({}).version;
        version && m_plan.request.id.kind.contains(table.system)) {
        add("schema version", QString::number(*version), *version);
        add("background commands left", QString::number(stats.schema->background.size()),
            stats.schema->background.size());
    }
    if (const auto found = m_fetches.find(table.name); found != m_fetches.end()) {
        const Fetch& fetch = found->second;
        for (const QString& order : fetch.orders) {
            const auto cost = attempt(
                [&] { return context.connection.ask(fetchCostQuery(table, fetch.queue, order, statementTimeLimit)); });
            if (!cost.isKnown())
                continue;
            const QString what = say("fetch of %1 by %2", fetch.queue, order);
            add(what + ": buffers", cost->timedOut ? "timed out" : formatCount(cost->buffers),
                cost->timedOut ? std::nullopt : std::optional<double>(cost->buffers), ProofFigure::Buffers);
            add(what + ": time", (cost->timedOut ? "≥" : "") + formatDuration(cost->time), cost->time.count(),
                ProofFigure::FetchTime);
            add(what + ": plan", cost->plan);
        }
        const Rate rate = drainRate(context, table, fetch.queue);
        add("drain rate of " + fetch.queue,
            !rate.isKnown()    ? rate.reason()
            : rate.value() < 0 ? "grows by " + formatReading(Rate::estimate(-rate.value()))
                               : formatReading(rate),
            rate.isKnown() ? std::optional(rate.value()) : std::nullopt, ProofFigure::DrainRate);
    }
    if (stats.indexes.isKnown()) {
        qint64 bytes = 0;
        for (const IndexStats& index : stats.indexes.value())
            bytes += index.bytes;
        add("size of the indexes", formatBytes(bytes), bytes, ProofFigure::IndexSize);
    }
    if (const auto& invalid = context.sample.health().invalidIndexes;
        invalid.isKnown() && m_plan.request.id.kind == u"drop-invalid-indexes") {
        const qint64 count =
            std::count_if(invalid->begin(), invalid->end(), [&](auto& index) { return index.table == table.name; });
        add("INVALID indexes", formatCount(count), count);
    }
    if (stats.deadTuples.isKnown() && m_plan.request.id.kind.contains("vacuum")) {
        add("dead tuples", formatReading(stats.deadTuples), stats.deadTuples.value(), ProofFigure::DeadTuples);
        add("autovacuum threshold", formatReading(stats.vacuumThreshold), stats.vacuumThreshold.value());
    }
}

} // namespace qs
