#include "models/stores/sql/search/jobsql.h"

#include "models/figures/format.h"
#include "models/jobs/payloadfields.h"
#include "models/jobs/storedforms.h"
#include "models/stores/sql/dialect.h"
#include "models/text/secrets.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// A row is in the first of these whose condition holds.
constexpr JobState statesByRank[]{JobState::Running, JobState::Failed,    JobState::Blocked,
                                  JobState::Ready,   JobState::Scheduled, JobState::Finished};

QString escapedForLike(QString text)
{
    return text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
}

/// As MySQL and SQLite write it. A number may be a place in an array or a key.
QStringList jsonPathsOf(const FieldPath& path)
{
    QStringList paths{"$", "$"};
    for (const QString& key : path) {
        paths[0] += say(R"(."%1")", key);
        paths[1] += say(key == QString::number(key.toUInt()) ? "[%1]" : R"(."%1")", key);
    }
    paths.removeDuplicates();
    return paths;
}

} // namespace

QString JobSql::id() const
{
    return table().layout.jobs.id.orElse(table().columns.contains("id") ? "id" : "");
}

QString JobSql::asText(const QString& expression, int longest) const
{
    return asTextSql(dialect(), expression, longest);
}

QString JobSql::ageOf(const QString& time) const
{
    return ageSql(table(), time);
}

QString JobSql::literals(const QStringList& texts) const
{
    QStringList quoted;
    for (const QString& text : texts)
        quoted << quoteLiteral(dialect(), text);
    return quoted.join(',');
}

QString JobSql::payload() const
{
    const char* wholeRow = sqlOf(dialect()).wholeRow;
    return table().layout.jobs.payload.orElse(wholeRow ? say(wholeRow, table().placeholders()["alias"]) : "NULL");
}

QString JobSql::createdAt() const
{
    const JobColumns& jobs = table().layout.jobs;
    for (const SqlPart& time : {jobs.createdAt, jobs.dueAt, jobs.startedAt, jobs.finishedAt}) {
        if (time)
            return time.orElse({});
    }
    return {};
}

QString JobSql::ownCondition(JobState state) const
{
    const Layout& layout = table().layout;
    const bool isArchive = m_jobs->isArchive;
    if (state == JobState::Failed)
        return layout.jobs.failed.orElse("false");
    if (state == JobState::Finished)
        return isArchive ? "true" : layout.listing.ended.orElse(layout.jobs.finished.orElse("false"));
    if (isArchive)
        return "false";
    if (state == JobState::Running)
        return layout.jobs.running.orElse("false");
    if (state == JobState::Blocked)
        return layout.listing.isBlocked.orElse("false");
    if (layout.listing.scheduled)
        return (state == JobState::Ready ? layout.jobs.ready : layout.listing.scheduled).orElse("false");
    QStringList kinds;
    for (const WaitingKind& kind : layout.waitingKinds())
        kinds << say(state == JobState::Ready ? "(%1 AND %2)" : "(%1 AND %2 IS NOT TRUE)", kind.where, kind.isDue);
    return '(' + kinds.join(" OR ") + ')';
}

QString JobSql::inState(JobState state) const
{
    QStringList conditions{state == JobState::Other ? "true" : ownCondition(state)};
    for (const JobState earlier : statesByRank) {
        if (earlier == state || conditions.front() == u"false")
            break;
        conditions << ownCondition(earlier) + " IS NOT TRUE";
    }
    return conditions.join(" AND ");
}

QString JobSql::inQueue(const QString& queue) const
{
    const QString expression = table().layout.jobs.queue.orElse({});
    if (expression.isEmpty()) {
        // Such a library finds a queue's table by its name in any case.
        const auto sensitivity = table().layout.lowersQueueNames ? Qt::CaseInsensitive : Qt::CaseSensitive;
        return queue.compare(table().defaultQueue, sensitivity) == 0 ? "true" : "false";
    }
    if (const auto condition = sqlOf(dialect()).inQueue)
        return condition(table(), queue);
    return queue == table().defaultQueue ? say("coalesce(%1, '') IN (%2)", expression, literals({"", queue}))
                                         : expression + " = " + literals({queue});
}

QString JobSql::among(const QString& queue, const QStringList& ids) const
{
    return say("(%1 AND %2 IN (%3))", inQueue(queue), key(), literals(ids));
}

QString JobSql::amongPicked(const std::vector<JobRef>& picked) const
{
    std::map<QString, QStringList> idsByQueue;
    for (const JobRef& job : picked) {
        if (job.queue.table == table().mainTable)
            idsByQueue[job.queue.name] << job.id;
    }
    QStringList conditions;
    for (const auto& [queue, ids] : idsByQueue)
        conditions << among(queue, ids);
    return conditions.isEmpty() ? "false" : '(' + conditions.join(" OR ") + ')';
}

QString JobSql::isLike(const QString& expression, const QString& pattern, bool anyCase) const
{
    return say(anyCase ? sqlOf(dialect()).likeInAnyCase : SqlDialect().likeInAnyCase, asText(expression),
               literals({pattern}));
}

QString JobSql::hasText(const QString& expression, const QString& text) const
{
    QStringList conditions;
    for (const QString& form : storedFormsOf(text))
        conditions << isLike(expression, '%' + escapedForLike(form) + '%', form.toLower() != form.toUpper());
    return '(' + conditions.join(" OR ") + ')';
}

QString JobSql::hasField(const FieldMatch& field) const
{
    const SoughtValue sought(field);
    const bool hasOneSpelling = sought.literal.isEmpty() || !sought.literal.contains(QRegularExpression("[.eE]"));
    SqlPieces pieces{{"payload", payload()},
                     {"payload_text", asText(payload())},
                     {"may_have", hasOneSpelling ? hasText(payload(), sought.text) : "true"},
                     {"text", literals({sought.text})},
                     {"literal", sought.literal.isEmpty() ? "NULL" : literals({sought.literal})},
                     {"number", sought.isShortNumber ? sought.literal : "NULL"}};
    std::vector<FieldPath> roots = argumentPaths(table().layout.listing.arguments.text);
    roots.emplace_back();
    QStringList conditions;
    for (const FieldPath& root : roots) {
        pieces["keys"] = literals({arrayParameter(root + field.path)});
        for (const QString& path : jsonPathsOf(root + field.path)) {
            pieces["path"] = literals({path});
            conditions << sqlFile(dialectName(dialect()) + "/field_equals", pieces);
        }
    }
    conditions.removeDuplicates();
    return '(' + conditions.join(" OR ") + ')';
}

QString JobSql::hasEventSince(const TimeBound& time) const
{
    const QString age =
        time.ago ? QString::number(time.ago->count(), 'f', 3)
                 : say("(%1 - (%2))", epochNowSql(dialect()), QString::number(epochSeconds(time.at), 'f', 3));
    const Layout& layout = table().layout;
    // Where a job's creation is not recorded, the time at which it came due stands in for it.
    const bool isCreationDated = layout.jobs.createdAt || layout.listing.changedAt;
    QStringList isRecent;
    QStringList isDated;
    for (const SqlPart& event :
         {layout.jobs.createdAt, layout.jobs.startedAt, layout.jobs.finishedAt, layout.listing.changedAt}) {
        if (event) {
            isRecent << say("%1 <= %2", ageOf(event.orElse({})), age);
            isDated << event.orElse({}) + " IS NOT NULL";
        }
    }
    if (const QString due = layout.jobs.dueAt.orElse({}); !isCreationDated && !due.isEmpty()) {
        isRecent << say("%1 BETWEEN 0 AND %2", ageOf(due), age);
        isDated << ageOf(due) + " >= 0";
    }
    if (isRecent.isEmpty())
        throw Error("it records no times of its jobs");
    return say("(CASE WHEN %1 THEN true WHEN %2 THEN false END)", isRecent.join(" OR "), isDated.join(" OR "));
}

std::optional<QStringList> JobSql::queuesNamed(const JobFilter& filter) const
{
    if (!filter.table.isEmpty() && filter.table != table().mainTable)
        return std::nullopt;
    if (filter.queue.isEmpty())
        return QStringList();
    QStringList names{filter.queue};
    for (const QString& owner : {table().schema, table().mainTable}) {
        if (filter.queue.startsWith(owner + '.'))
            names << filter.queue.mid(owner.size() + 1);
    }
    names.removeIf([&](const QString& name) { return inQueue(name) == u"false"; });
    return names.isEmpty() ? std::nullopt : std::optional(names);
}

std::optional<QString> JobSql::where(const JobFilter& filter) const
{
    const auto queues = queuesNamed(filter);
    if (!queues)
        return std::nullopt;
    const JobColumns& jobs = table().layout.jobs;
    QStringList all;
    QStringList inQueues;
    for (const QString& queue : *queues)
        inQueues << inQueue(queue);
    if (!inQueues.isEmpty())
        all << '(' + inQueues.join(" OR ") + ')';
    if (filter.state)
        all << inState(*filter.state);
    if (!filter.picked.empty())
        all << amongPicked(filter.picked);
    if (!filter.id.isEmpty()) {
        all << say("%1 = %2", key(), literals({filter.id})) << table().layout.listing.idFilter.orElse("true");
        if (sqlOf(dialect()).comparesLoosely)
            all << asText(id()) + " = " + literals({filter.id});
    }
    if (!filter.kind.isEmpty())
        all << (jobs.kind ? asText(jobs.kind.orElse({})) + " = " + literals({filter.kind}) : "false");
    if (!filter.error.isEmpty())
        all << (jobs.error ? hasText(jobs.error.orElse({}), filter.error) : "false");
    // This only narrows the search: whoever reads the rows compares their patterns. Secrets are masked in those.
    if (const QString like = escapedForLike(filter.errorPattern).replace(u'…', '%').replace("***", "%");
        !like.isEmpty())
        all << (jobs.error ? isLike(jobs.error.orElse({}), '%' + like + '%', false) : "false");
    if (all.contains("false"))
        return std::nullopt;
    if (filter.olderThan && createdAt().isEmpty())
        throw Error("it does not record when a job was created");
    if (filter.olderThan)
        all << say("%1 > %2", ageOf(createdAt()), QString::number(filter.olderThan->count(), 'f', 3));
    if (filter.since)
        all << hasEventSince(*filter.since);
    if (filter.until)
        all << "NOT " + hasEventSince(*filter.until);
    if (!filter.payload.isEmpty())
        all << hasText(payload(), filter.payload);
    for (const FieldMatch& field : filter.fields)
        all << hasField(field);
    return all.isEmpty() ? "true" : all.join(" AND ");
}

SqlPieces JobSql::columns() const
{
    const JobColumns& jobs = table().layout.jobs;
    QString state = "CASE";
    for (const JobState each : statesByRank)
        state += say(" WHEN %1 THEN %2", ownCondition(each), static_cast<int>(each));
    return {{"key", key()},
            {"id", asText(key())},
            {"queue", asText(jobs.queue.orElse("''"))},
            {"kind", asText(jobs.kind.orElse("NULL"), 200)},
            {"state", say("%1 ELSE %2 END", state, static_cast<int>(JobState::Other))},
            {"status", asText(table().layout.listing.status.orElse("NULL"))},
            {"attempts", asText(jobs.attempts.orElse("NULL"))},
            {"error", asText(jobs.error.orElse("NULL"), Job::listedErrorLength)},
            {"age", ageOf(createdAt().isEmpty() ? "NULL" : createdAt())}};
}

Job JobSql::jobFrom(const DbRow& row, Instant readAt) const
{
    const auto age = row.seconds("qs_age");
    return {table().queueId(row.name("qs_queue")),
            row.text("qs_id"),
            row.text("qs_kind"),
            static_cast<JobState>(row.integer("qs_state")),
            row.text("qs_status"),
            row.maybeInteger("qs_attempts"),
            age ? std::optional(readAt - *age) : std::nullopt,
            maskSecrets(row.text("qs_error"))};
}

OperationOffers offersOf(const JobTable& jobs)
{
    OperationOffers offers;
    for (const auto& [operation, description] : jobs.operations) {
        QString& why = offers[operation] = description.whyUnavailable;
        if (!why.isEmpty() || operation >= JobOperation::Pause)
            continue;
        if (JobSql(jobs).id().isEmpty())
            why = say("The description of %1 gives its jobs no id.", jobs.table.system);
        else if (!jobs.table.whyNoRunning.isEmpty())
            why = say("It cannot be seen which jobs are running: %1.", jobs.table.whyNoRunning);
    }
    return offers;
}

} // namespace qs
