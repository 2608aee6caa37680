#include "models/libraries/boringnode/sqltask.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/libraries/boringnode/checklist.h"
#include "models/libraries/boringnode/tablesteps.h"

namespace qs {

namespace {

bool widens(const ActionRequest& request)
{
    return request.id.kind == u"widen-boringnode-text";
}

TextRows everyValue(SqlLink& link, const SqlTable& table)
{
    QStringList columns;
    for (const SqlColumn& column : table.columns)
        columns << asText(link.dialect(), column);
    TextRows rows = link.query(say("SELECT %1 FROM %2", columns.join(", "), table.reference(link.dialect())));
    std::sort(rows.begin(), rows.end());
    return rows;
}

} // namespace

QStringList BoringnodeSqlTask::targets(const ActionRequest& request)
{
    const auto needsIt = [&](const SqlTable& table) {
        return widens(request) ? !narrowTextColumns(m_link->dialect(), table).empty()
                               : table.holdsSchedules() && layoutOf(table) != BoringnodeState::V08;
    };
    return std::ranges::any_of(findBoringnodeTables(*m_link), needsIt) ? QStringList{""} : QStringList();
}

void BoringnodeSqlTask::plan(Plan& plan)
{
    if (const QString zone = plan.request.settings.value("database_timezone"); !zone.isEmpty()) {
        if (!m_store.setZone)
            throw Error("database_timezone is for MySQL only.");
        m_link->query(say(m_store.setZone, m_link->literal(zone)));
    }
    if (widens(plan.request)) {
        plan.summary = "Widen @boringnode/queue's payload and error columns to LONGTEXT";
        plan.locks = "It copies each table, and BLOCKS WRITES to it until the copy is done.";
        plan.reversal = Reversal::Irreversible;
        if (plan.request.undo)
            throw Error("Widening cannot be undone: narrowing again could cut payloads short.");
    } else {
        describeBoringnodeUpgrade(plan);
        plan.locks = say("%1 No job is touched.", m_store.locks);
    }

    const auto tables = findBoringnodeTables(*m_link);
    const QString target = plan.request.id.target;
    bool matched = target.isEmpty();
    for (const SqlTable& table : tables) {
        if (!target.isEmpty() && target != table.name && target != table.schema + '.' + table.name)
            continue;
        matched = matched || table.holdsSchedules() || widens(plan.request);
        if (widens(plan.request))
            planWidening(table, plan);
        else if (table.holdsSchedules())
            plan.request.undo ? planUndo(tables, table, plan) : planUpgrade(tables, table, plan);
    }
    if (!matched)
        throw Error(say("%1 is not a table of @boringnode/queue that this applies to.", target));
    if (!widens(plan.request) && !plan.steps.empty())
        requireStopped(signsOfUse(tables), plan);
}

void BoringnodeSqlTask::planUpgrade(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan)
{
    if (layoutOf(table) == BoringnodeState::V08) {
        plan.pass(table.name + " has 0.8's layout.");
        return;
    }
    if (table.name.toUtf8().size() > 47)
        throw Error(say("The name %1 is too long to keep a backup beside it.", table.name));
    m_store.requireRebuildable(*m_link, table);
    const auto& schedules = m_expected[table.reference(m_link->dialect())] = convertSchedules(*m_link, table, plan);
    const auto steps = upgradeSteps(*m_link, table, schedules);
    plan.steps.insert(plan.steps.end(), steps.begin(), steps.end());
    plan.diskBytes += 2 * (16'384 + std::ssize(schedules) * 500);
    plan.pass(say("%1 is backed up as %1%2.", table.name, backupSuffix));
    if (std::any_of(tables.begin(), tables.end(),
                    [&](auto& each) { return !narrowTextColumns(m_link->dialect(), each).empty(); }))
        plan.leftToYou.prepend("Run widen-boringnode-text if a payload or error can pass 64 KB.");
}

void BoringnodeSqlTask::planUndo(const std::vector<SqlTable>& tables, const SqlTable& table, Plan& plan)
{
    if (layoutOf(table) != BoringnodeState::V08) {
        plan.pass(table.name + " is not upgraded.");
        return;
    }
    const SqlTable* backup = copyOf(tables, table, backupSuffix);
    const SqlTable* after = copyOf(tables, table, afterSuffix);
    if (!backup || !after)
        throw Error(say("%1 has no backup: Queuescope did not upgrade it.", table.name));
    if (everyValue(*m_link, table) != everyValue(*m_link, *after))
        throw Error("The schedules have changed since the upgrade, and undoing it would lose those changes.");
    const auto steps = undoSteps(*m_link, table, *backup);
    plan.steps.insert(plan.steps.end(), steps.begin(), steps.end());
}

void BoringnodeSqlTask::planWidening(const SqlTable& table, Plan& plan)
{
    QStringList clauses;
    qint64 bytes = 0;
    for (const SqlColumn& column : narrowTextColumns(m_link->dialect(), table)) {
        const QStringList facts = m_link
                                      ->queryFile("text_column", {{"name", m_link->literal(table.name)},
                                                                  {"column", m_link->literal(column.name)}})
                                      .at(0);
        clauses << say("MODIFY %1 LONGTEXT COLLATE %2 %3", m_link->identifier(column.name), facts[0],
                       column.notNull ? "NOT NULL" : "NULL");
        bytes = facts[1].toLongLong();
    }
    if (clauses.isEmpty())
        return;
    plan.warn(say("%1 takes %2. This blocks writes to it while it is copied.", table.name, formatBytes(bytes)));
    plan.steps.push_back(
        {"Widen " + table.name, say("ALTER TABLE %1 %2", table.reference(m_link->dialect()), clauses.join(", "))});
    plan.diskBytes += bytes;
    plan.expectedTime += Seconds(static_cast<double>(bytes) / 20e6);
}

QStringList BoringnodeSqlTask::signsOfUse(const std::vector<SqlTable>& tables)
{
    QStringList signs;
    QStringList names;
    for (const SqlTable& table : tables) {
        names << m_link->literal(table.name);
        if (!table.holdsJobs())
            continue;
        const QString sql =
            say("SELECT DISTINCT queue, worker_id FROM %1 WHERE status = 'active' AND acquired_at > %2 - %3 LIMIT 10",
                table.reference(m_link->dialect()), boringnodeOn(m_link->dialect()).nowMs, freshLeaseMs);
        for (const QStringList& row : m_link->query(sql))
            signs << say("worker %1 holds a fresh lease in %2", row[1], row[0]);
    }
    for (const QStringList& row : m_link->queryFile("boringnode_clients", {{"names", names.join(", ")}}))
        signs << row[0];
    return signs;
}

void BoringnodeSqlTask::run(const Plan& plan, const std::stop_token& cancel, const ProgressSink& sink)
{
    m_link->stopStatementOn(cancel);
    size_t done = 0;
    for (const Seconds deadline = steadyNow() + 2min;;) {
        try {
            runSteps(plan, done, cancel, sink);
            return;
        } catch (const SqlError& error) {
            if (m_store.rollback) {
                m_link->query(m_store.rollback);
                done = 0;
            }
            if (!sleepUnlessStopped(cancel, error.isLockTimeout() ? 1s : 0s))
                throw Cancellation();
            if (!error.isLockTimeout() || steadyNow() > deadline)
                throw Error(error.message() + '.');
        }
    }
}

void BoringnodeSqlTask::runSteps(const Plan& plan, size_t& done, const std::stop_token& cancel,
                                 const ProgressSink& sink)
{
    if (m_store.begin)
        m_link->query(m_store.begin);
    for (; done < plan.steps.size(); ++done) {
        sink({static_cast<int>(done), static_cast<int>(plan.steps.size()), plan.steps[done].title});
        if (cancel.stop_requested())
            throw Cancellation();
        m_link->query(plan.steps[done].sql);
    }
    verify(plan);
    if (m_store.commit)
        m_link->query(m_store.commit);
}

void BoringnodeSqlTask::verify(const Plan& plan)
{
    for (const SqlTable& table : findBoringnodeTables(*m_link)) {
        const auto expected = m_expected.find(table.reference(m_link->dialect()));
        Plan scratch{.request = plan.request};
        if (expected != m_expected.end() &&
            (layoutOf(table) != BoringnodeState::V08 || convertSchedules(*m_link, table, scratch) != expected->second))
            throw Error(say("%1 does not read back as it was written.", table.name));
    }
}

std::vector<Measurement> BoringnodeSqlTask::describeTables()
{
    std::vector<Measurement> facts;
    for (const SqlTable& table : findBoringnodeTables(*m_link)) {
        if (table.holdsSchedules()) {
            facts.push_back({"layout of " + table.name, BoringnodeState{layoutOf(table)}.layoutName()});
            facts.push_back({"schedules read from " + table.name,
                             m_link->value("SELECT count(*) FROM " + table.reference(m_link->dialect()))});
        }
        if (m_store.hasNarrowText && (table.holdsSchedules() || table.holdsJobs()))
            facts.push_back({"columns of " + table.name + " that stop at 64 KB",
                             QString::number(narrowTextColumns(m_link->dialect(), table).size())});
    }
    return facts;
}

} // namespace qs
