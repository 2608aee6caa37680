#include "models/monitor/redaction.h"

#include "models/files/files.h"
#include "models/remote/samplefields.h"

#include <QUuid>

namespace qs {

namespace {

constexpr auto hiddenReason = "the reason is hidden on this public screen";

/// Any reason may be the server's own message, but for the one that says that there has been no answer yet.
QString publicReason(const QString& reason)
{
    static const QString hidden = hiddenReason;
    return reason.isEmpty() || reason == notReadReason ? reason : hidden;
}

/// The same for the same name while this process runs, and of no help in guessing it.
QString standInFor(const QString& name)
{
    static const QString salt = QUuid::createUuid().toString();
    return digestOf(salt + name).left(6);
}

template <typename T, typename Take>
Reading<T> publicReading(const Reading<T>& in, Take take)
{
    if (in.isKnown())
        return Reading<T>(take(in.value()), in.quality(), in.readAt()).withMargin(in.margin().value_or(0));
    const QString reason = publicReason(in.reason());
    return in.quality() == Quality::NotApplicable ? Reading<T>::notApplicable(reason) : Reading<T>::unavailable(reason);
}

/// Text that is shown: the name of a thing, or a word from a fixed set. Never a message, SQL or a job's data.
template <typename T, typename... Field>
constexpr auto shownNames(Field T::*... fields)
{
    static_assert(((std::is_same_v<Field, QString> || std::is_same_v<Field, QStringList>)&&...));
    return [=](const T& in, T& out) { ((out.*fields = in.*fields), ...); };
}

/// Text that is not shown, where the rules need to know that there is some.
template <typename T, typename... Field>
constexpr auto maskedAs(const char* mask, Field T::*... fields)
{
    return [=](const T& in, T& out) { ((out.*fields = (in.*fields).isEmpty() ? "" : mask), ...); };
}

/// It keeps apart what was apart.
template <typename T>
constexpr auto withStandIn(const char* kind, QString T::*field)
{
    return [=](const T& in, T& out) { out.*field = kind + (' ' + standInFor(in.*field)); };
}

/// Not even its numbers are shown.
template <typename T, typename Field>
constexpr auto leftOut(Field T::*field)
{
    return [=](const T&, T& out) { out.*field = {}; };
}

template <typename T, size_t count>
constexpr auto withoutPrivateFigures(const FigureRow<T> (&rows)[count])
{
    return [&rows](const T&, T& out) {
        for (const FigureRow<T>& row : rows) {
            if (!row.isPublic)
                row.withMember([&](auto field) { out.*field = {}; });
        }
    };
}

/// Applies those that are for the copy's type. An std::tuple of them would take most of a minute to compile.
template <typename... Amendment>
constexpr auto allOf(Amendment... all)
{
    return [=]<typename T>(const T& in, T& out) {
        const auto amend = [&](const auto& amendment) {
            if constexpr (requires { amendment(in, out); })
                amendment(in, out);
        };
        (amend(all), ...);
    };
}

/// A public copy has the numbers of the protocol's fields, and none of their text. These then amend the copy.
const auto amendPublicCopy = allOf(
    maskedAs(hiddenReason, &Sample::connectionError, &Sample::whyJobsAreOld),
    shownNames(&StoreTraits::evidence, &StoreTraits::noQueueHint, &StoreTraits::widenColumn,
               &StoreTraits::wideningCost),
    shownNames(&BlindSpot::what, &BlindSpot::prevents),
    [](const BlindSpot& in, BlindSpot& out) { out.why = publicReason(in.why); },

    // What an explanation is made from.
    shownNames(&SessionWork::table, &SessionWork::wait), maskedAs("another session", &SessionWork::blocker),
    withStandIn("client", &SessionWork::client), withStandIn("statement", &SessionWork::statement),
    withStandIn("statement", &StatementCost::statement), shownNames(&StatementCost::table),
    withStandIn("client", &Client::name), maskedAs("a setting", &Surroundings::readOnlyBy),
    leftOut(&Surroundings::scans), maskedAs("a table", &ServerChange::table),
    maskedAs("the server was changed", &ServerChange::text), maskedAs("…", &CommonValue::field, &CommonValue::value),

    // The server.
    shownNames(&ServerInfo::product, &ServerInfo::database),
    shownNames(&Session::application, &Session::backendType, &Session::state, &Session::waitEvent),
    maskedAs("a role", &Session::user), maskedAs("…", &Session::database),
    // The application chooses a prepared transaction's name, as it does a job's key.
    [](const HorizonHolder& in, HorizonHolder& out) {
        out.name = in.kind == HolderKind::PreparedTransaction && !in.name.isEmpty() ? "…" : in.name;
    },
    maskedAs("some sessions", &ForcedGenericPlan::where), shownNames(&Gauge::name, &Gauge::table),
    shownNames(&SequenceUse::columnTable, &SequenceUse::column, &SequenceUse::columnType),
    shownNames(&StoredSize::notVacuumed, &StoredSize::overflow), shownNames(&InvalidIndex::name, &InvalidIndex::table),
    shownNames(&WriteAheadLog::readers),

    // Tables.
    withoutPrivateFigures(tableFigures), shownNames(&TableStats::system, &TableStats::name, &TableStats::columns),
    maskedAs(hiddenReason, &TableStats::error), maskedAs("…", &TableStats::wantedIndex),
    [](const TableStats& in, TableStats& out) {
        out.unindexedStates = publicReading(in.unindexedStates, std::identity());
    },
    shownNames(&PartitionStats::name, &PartitionStats::bareName, &PartitionStats::schema),
    shownNames(&VacuumProgress::phase), shownNames(&IndexStats::name, &IndexStats::bareName),
    [](const IndexStats& in, IndexStats& out) {
        maskedAs(in.shape.contains(" WHERE ") ? "(…) WHERE …" : "(…)", &IndexStats::shape)(in, out);
    },
    shownNames(&SlotPool::queues), shownNames(&Consumer::queues, &Consumer::application),
    // Its name is made of a role, an address or a host.
    [](const Consumer& in, Consumer& out) {
        out.name = in.name.isEmpty() ? QString() : "worker " + standInFor(in.name);
    },
    shownNames(&PeriodicTask::name, &PeriodicTask::queue),
    maskedAs("no process is registered for it", &PeriodicTask::missing),
    maskedAs(hiddenReason, &RecurringJobs::whyPartial),
    shownNames(&RecurringJob::name, &RecurringJob::queue, &RecurringJob::scheduler),
    maskedAs("…", &RecurringJob::expression), maskedAs(hiddenReason, &RecurringJob::why),
    shownNames(&Retention::table, &Retention::pruner),
    maskedAs("The library never deletes them.", &Retention::keptByDesign), shownNames(&QueueArrivals::queue),
    shownNames(&BackgroundCommand::name, &BackgroundCommand::table, &BackgroundCommand::status),
    maskedAs(hiddenReason, &BackgroundCommand::error), shownNames(&BoringnodeState::writer), shownNames(&Schedule::id),

    // Queues.
    withoutPrivateFigures(queueFigures), leftOut(&QueueStats::errors),
    shownNames(&QueueId::system, &QueueId::table, &QueueId::name), maskedAs("one group", &GroupDepth::name),
    shownNames(&HeldKey::policy, &HeldKey::blockingState), maskedAs("…", &HeldKey::key, &HeldKey::blockingJob),
    shownNames(&FetchCost::partitions), maskedAs("something", &JobGroup::waitsFor),
    maskedAs("the rest is hidden on this public screen", &JobGroup::status),
    [](const Attempts&, Attempts& out) {
        if (out.unclaimable)
            out.unclaimable->remark = "cannot be claimed";
    },
    shownNames(&NamedJob::kind), shownNames(&KindShare::kind),
    // The application may choose a job's id.
    maskedAs("…", &NamedJob::id));

template <typename T>
concept PlainNumbers = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Seconds> ||
    std::is_same_v<T, Instant> || std::is_same_v<T, QList<float>> || std::is_same_v<T, QMap<int, double>>;

/// A type that is not named here, and has no list of fields, does not compile.
template <typename T>
T publicCopy(const T& in)
{
    if constexpr (PlainNumbers<T>) {
        return in;
    } else if constexpr (std::is_same_v<T, QString> || std::is_same_v<T, QStringList> || isInstanceOf<T, QHash>) {
        return {};
    } else if constexpr (isInstanceOf<T, std::optional>) {
        return in ? T(publicCopy(*in)) : T();
    } else if constexpr (isInstanceOf<T, Reading>) {
        return publicReading(in, [](const auto& value) { return publicCopy(value); });
    } else if constexpr (isInstanceOf<T, std::vector> || std::is_same_v<T, QMap<QString, JobTimes>>) {
        // The keys of that map are the names of kinds of job.
        T out = in;
        for (auto& each : out)
            each = publicCopy(each);
        return out;
    } else {
        T out{};
        forEachField(std::type_identity<T>(), [&](const char*, auto field) { out.*field = publicCopy(in.*field); });
        amendPublicCopy(in, out);
        return out;
    }
}

} // namespace

Sample publicPartOf(const Sample& sample)
{
    return publicCopy(sample);
}

StoredHistory publicHistoryOf(StoredHistory past)
{
    StoredHistory shown{.queue = past.queue, .range = past.range, .series = std::move(past.series)};
    // Their words may be a person's note or a worker's.
    for (const Marker& marker : past.markers)
        shown.markers.push_back({.at = marker.at, .table = marker.table});
    return shown;
}

} // namespace qs
