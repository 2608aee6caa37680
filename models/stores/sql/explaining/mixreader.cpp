#include "models/stores/sql/explaining/mixreader.h"

#include "models/figures/format.h"
#include "models/jobs/errorpattern.h"
#include "models/stores/counts/counted.h"
#include "models/stores/rowlimit.h"
#include "models/stores/sql/dialect.h"
#include "models/text/secrets.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace qs {

namespace {

constexpr int sampledJobs = 200;
constexpr qint64 mostRowsRead = 20'000;

using Property = std::pair<CommonValue::By, QString>;

/// Some rows of one queue, by the values of each property.
struct Tallied {
    int rows = 0;
    int repeated = 0;
    std::vector<Seconds> ages;
    std::map<Property, QHash<QString, int>> values;
};

void addFields(const QJsonObject& object, const QString& prefix, Tallied& tally)
{
    constexpr size_t mostProperties = 60;
    for (auto field = object.begin(); field != object.end() && tally.values.size() < mostProperties; ++field) {
        const QString name = prefix + field.key().left(40);
        if (field->isObject() && prefix.count('.') < 2)
            addFields(field->toObject(), name + '.', tally);
        else if (field->isString() || field->isDouble())
            ++tally.values[{CommonValue::Field, name}][field->toVariant().toString().left(80)];
    }
}

void addJobRow(const DbRow& row, Tallied& tally)
{
    ++tally.rows;
    tally.repeated += row.integer("attempts") >= 3 ? 1 : 0;
    if (const auto age = row.seconds("running_for"))
        tally.ages.push_back(*age);
    for (const auto& [by, column] :
         {std::pair{CommonValue::Kind, "kind"}, {CommonValue::Worker, "worker"}, {CommonValue::Key, "job_key"}}) {
        if (!row.text(column).isEmpty())
            ++tally.values[{by, {}}][by == CommonValue::Key ? maskSecrets(row.text(column)) : row.text(column)];
    }
    if (!row.text("error").isEmpty())
        ++tally.values[{CommonValue::Error, {}}][errorPatternOf(maskSecrets(row.text("error")))];
    addFields(QJsonDocument::fromJson(maskSecrets(row.text("payload")).toUtf8()).object(), {}, tally);
}

size_t usualKey(const QString& queue, const Property& property, const QString& value)
{
    return qHashMulti(0, queue, static_cast<int>(property.first), property.second, value);
}

SqlPieces mixPieces(const QueueTable& table)
{
    const JobColumns& jobs = table.layout.jobs;
    const auto text = [&](const SqlPart& part, int longest = 200) {
        return asTextSql(table.dialect, part.orElse("NULL"), longest);
    };
    return {{"table", table.reference},
            {"alias", quoteIdentifier(table.dialect, table.bareName)},
            {"queue", text(jobs.queue)},
            {"kind", text(jobs.kind)},
            {"worker", text(jobs.worker)},
            {"key", text(jobs.group)},
            {"error", text(jobs.error)},
            {"payload", text(jobs.payload, 2000)},
            {"attempts", jobs.attempts.orElse("0")},
            {"since_start", jobs.startedAt ? ageSql(table, jobs.startedAt.orElse({})) : "NULL"},
            {"read", QString::number(mostRowsRead)},
            {"kept", QString::number(sampledJobs * 2)}};
}

} // namespace

void MixReader::prepare(Round& round, const QueueTable& table, const Changes& changes,
                        std::span<const QueueStats> queues, const std::vector<StateFilter>& states, bool isScannable)
{
    qint64 ready = 0;
    qint64 unfinished = 0;
    bool isCalm = !changes.isUrgent;
    const bool hasFailures = m_sawFailures;
    for (const QueueStats& queue : queues) {
        ready += jobsSeen(queue.ready);
        unfinished += jobsSeen(queue.ready) + jobsSeen(queue.running);
        isCalm = isCalm && queue.oldestReady.ifKnown() < 3s;
    }
    const auto depth = static_cast<double>(ready);
    isCalm = isCalm && depth <= m_usualDepth.value_or(depth) * 2 + 10;
    m_usualDepth = std::lerp(m_usualDepth.value_or(depth), depth, 0.02);
    if ((unfinished == 0 && !hasFailures) || states.empty())
        return;
    m_query.shortestGap = changes.isUrgent ? 3s : 5s;
    m_query.part = changes.isUrgent ? 0.15 : 0.05;
    m_query.offer(round, changes, [this, &table, states, isScannable, isCalm, hasFailures, ready] {
        const JobColumns& jobs = table.layout.jobs;
        SqlPieces pieces = mixPieces(table);
        Batch batch{{}, isScannable ? Planner::Free : Planner::IndexesOnly, detailTimeLimit};
        std::vector<Role> roles;
        const auto add = [&](Role role, const QString& where, const QString& among) {
            pieces.insert({{"where", where}, {"among", among}});
            batch.statements.push_back({sqlFile("portable/job_mix", pieces)});
            roles.push_back(role);
        };
        const QString hasError = jobs.error.orElse("NULL") + " IS NOT NULL";
        const double share = sampledJobs / static_cast<double>(std::clamp<qint64>(ready, 1, mostRowsRead));
        for (const StateFilter& state : states) {
            if (state.state == StateFilter::Running) {
                add(&JobMix::running, state.kind.where, "true");
                continue;
            }
            if (&state == &states.front())
                add(&JobMix::waiting, state.kind.where + " AND " + state.kind.isDue,
                    share < 1 ? say("%1 < %2", sqlOf(table.dialect).random, share) : "true");
            if (jobs.error && hasFailures)
                add(&JobMix::failing, state.kind.where, hasError);
        }
        if (jobs.error && jobs.failed && jobs.finishedAt && isScannable && hasFailures)
            add(&JobMix::failing,
                say("%1 AND %2 < 120", jobs.failed.orElse({}), ageSql(table, jobs.finishedAt.orElse({}))), hasError);
        return Query<Mixes>{batch, [this, &table, roles, isCalm](const Reply& reply) {
                                return understand(reply, roles, table, isCalm);
                            }};
    });
}

MixReader::Mixes MixReader::understand(const Reply& reply, const std::vector<Role>& roles, const QueueTable& table,
                                       bool isCalm)
{
    static constexpr std::array allRoles{&JobMix::waiting, &JobMix::running, &JobMix::failing};
    std::map<QString, std::array<Tallied, allRoles.size()>> tallies;
    for (size_t i = 0; i < roles.size(); ++i) {
        for (const DbRow& row : reply.rows(i)) {
            auto& own = tallies[table.queueId(row.name("queue")).name];
            addJobRow(row, own.at(std::ranges::find(allRoles, roles[i]) - allRoles.begin()));
            if (roles[i] == &JobMix::running && row.integer("attempts") >= 3 && !row.isNull("error"))
                addJobRow(row, own.back());
        }
    }
    m_sawFailures = false;
    if (m_usual.size() > 5000 || m_usualRows.size() > 500) {
        m_usual.removeIf([](QHash<size_t, double>::iterator seen) { return (*seen /= 2) < 1; });
        m_usualRows.removeIf([](QHash<QString, double>::iterator rows) { return (*rows /= 2) < 1; });
    }

    Mixes mixes;
    for (auto& entry : tallies) {
        const QString& queue = entry.first;
        const Tallied& waiting = entry.second.front();
        for (size_t role = 0; role < allRoles.size(); ++role) {
            Tallied& tally = entry.second.at(role);
            std::ranges::sort(tally.ages);
            JobSample& sample = mixes[queue].*allRoles.at(role) = {.rows = tally.rows, .repeated = tally.repeated};
            if (!tally.ages.empty() && allRoles.at(role) == &JobMix::running)
                sample.medianAge = tally.ages[tally.ages.size() / 2];
            for (const auto& [property, counts] : tally.values) {
                if (property.first == CommonValue::Kind)
                    sample.kinds = commonestKinds(counts, tally.rows);
                const auto top = std::max_element(counts.begin(), counts.end());
                CommonValue share{property.first,
                                  property.second,
                                  {},
                                  *top / static_cast<double>(tally.rows),
                                  {},
                                  static_cast<int>(counts.size() - 1)};
                (share.by == CommonValue::Field ? share.deskValue : share.value) = top.key();
                if (const double rows = m_usualRows.value(queue); rows >= 6)
                    share.usual = m_usual.value(usualKey(queue, property, top.key())) / rows;
                else if (role > 0 && waiting.rows >= 10 && waiting.values.contains(property))
                    share.usual = waiting.values.at(property).value(top.key()) / static_cast<double>(waiting.rows);
                if (share.share >= 0.3)
                    sample.shares.push_back(share);
            }
        }
        for (const Tallied& tally : std::span(entry.second).first(isCalm ? 2 : 0)) {
            // The start of a flood looks calm, and must not outweigh all that was seen before.
            const double weight = 1 / std::max(tally.rows / 3.0, 1.0);
            m_usualRows[queue] += tally.rows * weight;
            for (const auto& [property, counts] : tally.values) {
                for (const auto& [value, jobs] : counts.asKeyValueRange())
                    m_usual[usualKey(queue, property, value)] += jobs * weight;
            }
        }
    }
    return mixes;
}

void MixReader::complete(QueueStats& queue)
{
    m_sawFailures = m_sawFailures || queue.retrying.ifKnown() > 0 || queue.failures.ifKnown() > 0;
    const Reading<Mixes>& mixes = m_query.answer();
    if (!mixes.isKnown()) {
        queue.mix = Reading<JobMix>::unavailable(mixes.reason());
        return;
    }
    const auto found = mixes->find(queue.id.name);
    queue.mix = {found == mixes->end() ? JobMix() : found->second, Quality::Estimate, m_query.trueAt()};
}

} // namespace qs
