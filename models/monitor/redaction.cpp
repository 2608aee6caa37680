#include "models/monitor/redaction.h"

#include "models/files/files.h"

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

/// Builds a new T from the fields that are listed. Any other field keeps its default.
template <typename T>
class AllowList
{
public:
    explicit AllowList(const T& from) : m_from(from) {}

    /// Numbers, and structures that have a list of their own. Text does not compile here.
    template <typename... Field>
    AllowList& figures(Field T::*... fields);

    /// Text that is shown: the name of a thing, or a word from a fixed set. Never a message, SQL or a job's data.
    template <typename... Field>
    AllowList& names(Field T::*... fields)
    {
        static_assert(((std::is_same_v<Field, QString> || std::is_same_v<Field, QStringList>)&&...));
        ((m_to.*fields = m_from.*fields), ...);
        return *this;
    }

    /// Text that is not shown, where the rules need to know that there is some.
    template <typename... Field>
    AllowList& masked(const char* mask, Field T::*... fields)
    {
        ((m_to.*fields = (m_from.*fields).isEmpty() ? "" : mask), ...);
        return *this;
    }

    /// Those of the table of figures that it calls public.
    template <typename Rows>
    AllowList& publicFigures(const Rows& rows)
    {
        for (const auto& row : rows) {
            if (row.isPublic)
                row.withMember([this](auto field) { this->figures(field); });
        }
        return *this;
    }

    T done() { return std::move(m_to); }

private:
    const T& m_from;
    T m_to{};
};

template <typename T>
concept PlainNumber =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Seconds> || std::is_same_v<T, Instant>;

/// The list for each type that a Sample holds.
struct PublicPart {
    template <PlainNumber T>
    static T of(T number)
    {
        return number;
    }

    template <typename T>
    static std::optional<T> of(const std::optional<T>& in)
    {
        return in ? std::optional(of(*in)) : std::nullopt;
    }

    template <typename T>
    static std::vector<T> of(const std::vector<T>& in)
    {
        std::vector<T> out;
        out.reserve(in.size());
        for (const T& each : in)
            out.push_back(of(each));
        return out;
    }

    template <typename T>
    static Reading<T> of(const Reading<T>& in)
    {
        return withValue(in, [](const T& value) { return of(value); });
    }

    template <typename T, typename Take>
    static Reading<T> withValue(const Reading<T>& in, Take take)
    {
        if (in.isKnown())
            return Reading<T>(take(in.value()), in.quality(), in.readAt()).withMargin(in.margin().value_or(0));
        const QString reason = publicReason(in.reason());
        return in.quality() == Quality::NotApplicable ? Reading<T>::notApplicable(reason)
                                                      : Reading<T>::unavailable(reason);
    }

    static Sample of(const Sample& in)
    {
        using T = Sample;
        return AllowList(in)
            .figures(&T::at, &T::epoch, &T::isSlow, &T::server, &T::store, &T::activity, &T::surroundings,
                     &T::serverHealth, &T::writeAheadLog, &T::discovered, &T::tables, &T::queues, &T::blindSpots,
                     &T::cost)
            .masked(hiddenReason, &T::connectionError, &T::whyJobsAreOld)
            .done();
    }

    static StoreTraits of(const StoreTraits& in)
    {
        using T = StoreTraits;
        return AllowList(in)
            .figures(&T::hasSequences, &T::namesEveryLockHolder)
            .names(&T::evidence, &T::noQueueHint, &T::widenColumn, &T::wideningCost)
            .done();
    }

    static BlindSpot of(const BlindSpot& in)
    {
        using T = BlindSpot;
        T out = AllowList(in).figures(&T::isMinor).names(&T::what, &T::prevents).done();
        out.why = publicReason(in.why);
        return out;
    }

    // What an explanation is made from. Stand-ins keep apart what was apart.

    static SessionActivity of(const SessionActivity& in)
    {
        using T = SessionActivity;
        return AllowList(in).figures(&T::samples, &T::work, &T::clients).done();
    }

    static SessionWork of(const SessionWork& in)
    {
        using T = SessionWork;
        T out = AllowList(in)
                    .figures(&T::purpose, &T::sessions, &T::longest)
                    .names(&T::table, &T::wait)
                    .masked("another session", &T::blocker)
                    .done();
        out.client = "client " + standInFor(in.client);
        out.statement = "statement " + standInFor(in.statement);
        return out;
    }

    static Client of(const Client& in)
    {
        Client out = AllowList(in).figures(&Client::connections, &Client::isWorker, &Client::restarts).done();
        out.name = "client " + standInFor(in.name);
        return out;
    }

    static Surroundings of(const Surroundings& in)
    {
        using T = Surroundings;
        return AllowList(in)
            .figures(&T::changes, &T::rollbacks, &T::deadlocks)
            .masked("a setting", &T::readOnlyBy)
            .done();
    }

    static ServerChange of(const ServerChange& in)
    {
        using T = ServerChange;
        return AllowList(in)
            .figures(&T::after, &T::at)
            .masked("a table", &T::table)
            .masked("the server was changed", &T::text)
            .done();
    }

    static JobMix of(const JobMix& in)
    {
        return AllowList(in).figures(&JobMix::waiting, &JobMix::running, &JobMix::failing).done();
    }

    static JobSample of(const JobSample& in)
    {
        using T = JobSample;
        return AllowList(in).figures(&T::rows, &T::shares, &T::medianAge, &T::repeated).done();
    }

    static CommonValue of(const CommonValue& in)
    {
        using T = CommonValue;
        return AllowList(in)
            .figures(&T::by, &T::share, &T::usual, &T::otherValues)
            .masked("…", &T::field, &T::value)
            .done();
    }

    static WatchCost of(const WatchCost& in)
    {
        using T = WatchCost;
        return AllowList(in)
            .figures(&T::coreShare, &T::roundTrips, &T::isRationed, &T::thisPoll, &T::allowedShare, &T::isRaised)
            .done();
    }

    // The server.

    static ServerInfo of(const ServerInfo& in)
    {
        using T = ServerInfo;
        return AllowList(in)
            .figures(&T::isStandby, &T::seesAllSessions, &T::keepsCounters, &T::autovacuumOn, &T::autovacuumNap,
                     &T::autovacuumWorkers, &T::autovacuumWorkersBusy, &T::connectionSlots)
            .names(&T::product, &T::database)
            .done();
    }

    static ServerHealth of(const ServerHealth& in)
    {
        using T = ServerHealth;
        return AllowList(in)
            .figures(&T::sessions, &T::horizon, &T::subtransactions, &T::freezeAge, &T::genericPlans, &T::multixactAge,
                     &T::sequences, &T::notifyQueue, &T::notifyLock, &T::slotWal, &T::tableSizes, &T::invalidIndexes,
                     &T::replay, &T::undoHistory)
            .done();
    }

    static SessionId of(const SessionId& in)
    {
        return AllowList(in).figures(&SessionId::pid, &SessionId::startMicros).done();
    }

    static Session of(const Session& in)
    {
        using T = Session;
        return AllowList(in)
            .figures(&T::id, &T::inThisDatabase, &T::isMonitor, &T::isVacuum, &T::transactionAge, &T::queryAge,
                     &T::xidAge, &T::xminAge, &T::subtransactions, &T::overflowed, &T::blockedBy)
            .names(&T::application, &T::backendType, &T::state, &T::waitEvent)
            .masked("a role", &T::user)
            .masked("…", &T::database)
            .done();
    }

    static Subtransactions of(const Subtransactions& in)
    {
        using T = Subtransactions;
        return AllowList(in)
            .figures(&T::deepest, &T::overflowed, &T::slruAccesses, &T::slruDiskReads, &T::accessesPerTransaction)
            .done();
    }

    static Horizon of(const Horizon& in) { return AllowList(in).figures(&Horizon::holders).done(); }

    static HorizonHolder of(const HorizonHolder& in)
    {
        using T = HorizonHolder;
        AllowList list(in);
        list.figures(&T::kind, &T::xidAge, &T::heldFor, &T::session);
        // The application chooses a prepared transaction's name, as it does a job's key.
        return (in.kind == HolderKind::PreparedTransaction ? list.masked("…", &T::name) : list.names(&T::name)).done();
    }

    static FreezeAge of(const FreezeAge& in)
    {
        return AllowList(in).figures(&FreezeAge::gauge, &FreezeAge::isDatabase).done();
    }

    static ForcedGenericPlan of(const ForcedGenericPlan& in)
    {
        return AllowList(in).masked("some sessions", &ForcedGenericPlan::where).done();
    }

    static Gauge of(const Gauge& in)
    {
        using T = Gauge;
        return AllowList(in).figures(&T::kind, &T::used, &T::limit, &T::growth).names(&T::name, &T::table).done();
    }

    static Growth of(const Growth& in)
    {
        using T = Growth;
        return AllowList(in).figures(&T::perSecond, &T::watchedFor, &T::before, &T::rowsBefore, &T::isSteady).done();
    }

    static SequenceUse of(const SequenceUse& in)
    {
        using T = SequenceUse;
        return AllowList(in)
            .figures(&T::gauge, &T::endsAtColumn, &T::endsAtMaximum)
            .names(&T::columnTable, &T::column, &T::columnType)
            .done();
    }

    static SlotWal of(const SlotWal& in)
    {
        using T = SlotWal;
        return AllowList(in).figures(&T::gauge, &T::isLogical, &T::isActive, &T::isLost).done();
    }

    static StoredSize of(const StoredSize& in)
    {
        using T = StoredSize;
        return AllowList(in).figures(&T::gauge, &T::liveRows, &T::deadRows).names(&T::notVacuumed, &T::overflow).done();
    }

    static InvalidIndex of(const InvalidIndex& in)
    {
        using T = InvalidIndex;
        return AllowList(in).figures(&T::isInUse, &T::isCopy, &T::takesWrites).names(&T::name, &T::table).done();
    }

    static NotifyLock of(const NotifyLock& in)
    {
        using T = NotifyLock;
        return AllowList(in).figures(&T::holder, &T::heldFor, &T::waiters).done();
    }

    static Replay of(const Replay& in)
    {
        using T = Replay;
        return AllowList(in)
            .figures(&T::lag, &T::sinceLastCommit, &T::pendingBytes, &T::isPaused, &T::isCutOff, &T::delay)
            .done();
    }

    static UndoHistory of(const UndoHistory& in)
    {
        return AllowList(in).figures(&UndoHistory::length, &UndoHistory::holders).done();
    }

    static WriteAheadLog of(const WriteAheadLog& in)
    {
        using T = WriteAheadLog;
        return AllowList(in).figures(&T::usedBytes, &T::pendingBytes).names(&T::readers).done();
    }

    // Tables.

    static TableStats of(const TableStats& in)
    {
        using T = TableStats;
        T out = AllowList(in)
                    .figures(&T::partitions, &T::updates, &T::jobsIn, &T::jobsOut, &T::isLocked, &T::lockHolders,
                             &T::sessionPids, &T::fetchEvery, &T::countCost, &T::indexes, &T::consumers,
                             &T::hasWorkerRegistry, &T::clockOffset, &T::periodicTasks, &T::recurringJobs,
                             &T::retention, &T::arrivals, &T::readLoad, &T::schema)
                    .names(&T::system, &T::name, &T::columns)
                    .masked(hiddenReason, &T::error)
                    .masked("…", &T::wantedIndex)
                    .publicFigures(tableFigures)
                    .done();
        out.unindexedStates = withValue(in.unindexedStates, std::identity());
        return out;
    }

    static PartitionStats of(const PartitionStats& in)
    {
        using T = PartitionStats;
        return AllowList(in)
            .figures(&T::oid, &T::liveTuples, &T::deadTuples, &T::vacuumThreshold, &T::autovacuumEnabled,
                     &T::vacuumCount, &T::changesSinceAnalyze, &T::rowsRead, &T::rowsChanged, &T::sinceVacuum,
                     &T::sinceAnalyze, &T::vacuum)
            .names(&T::name, &T::bareName, &T::schema)
            .done();
    }

    static VacuumProgress of(const VacuumProgress& in)
    {
        using T = VacuumProgress;
        return AllowList(in).figures(&T::pid, &T::fractionScanned, &T::runningFor).names(&T::phase).done();
    }

    static IndexStats of(const IndexStats& in)
    {
        using T = IndexStats;
        return AllowList(in)
            .figures(&T::partition, &T::fit, &T::valid, &T::building, &T::bytes, &T::expectedBytes, &T::scans)
            .names(&T::name, &T::bareName)
            .masked(in.shape.contains(" WHERE ") ? "(…) WHERE …" : "(…)", &T::shape)
            .done();
    }

    static Consumer of(const Consumer& in)
    {
        using T = Consumer;
        T out = AllowList(in)
                    .figures(&T::connections, &T::listens, &T::sinceFetch, &T::sinceEnqueue, &T::fetchSightings,
                             &T::fetchesMissed, &T::watchedFor, &T::sinceHeartbeat, &T::heartbeatMissed, &T::origin,
                             &T::sinceStart)
                    .names(&T::queues, &T::application)
                    .done();
        // Its name is made of a role, an address or a host.
        out.name = in.name.isEmpty() ? QString() : "worker " + standInFor(in.name);
        return out;
    }

    static PeriodicTask of(const PeriodicTask& in)
    {
        using T = PeriodicTask;
        return AllowList(in)
            .figures(&T::silentFor, &T::allowed, &T::onlyExplains)
            .names(&T::name, &T::queue)
            .masked("no process is registered for it", &T::missing)
            .done();
    }

    static RecurringJobs of(const RecurringJobs& in)
    {
        return AllowList(in).figures(&RecurringJobs::jobs).masked(hiddenReason, &RecurringJobs::whyPartial).done();
    }

    static RecurringJob of(const RecurringJob& in)
    {
        using T = RecurringJob;
        return AllowList(in)
            .figures(&T::isDeclared, &T::state, &T::sinceLastRun, &T::nextRunIn, &T::usualGap, &T::lateBy)
            .names(&T::name, &T::queue, &T::scheduler)
            .masked("…", &T::expression)
            .masked(hiddenReason, &T::why)
            .done();
    }

    static Retention of(const Retention& in)
    {
        using T = Retention;
        return AllowList(in)
            .figures(&T::keeps, &T::isAssumed, &T::oldest, &T::newest, &T::finishedRows, &T::overdueRows, &T::bytes,
                     &T::deletedRows, &T::nothingDeletedFor, &T::wasSeenDeleting)
            .names(&T::table, &T::pruner)
            .masked("The library never deletes them.", &T::keptByDesign)
            .done();
    }

    static TableArrivals of(const TableArrivals& in) { return AllowList(in).figures(&TableArrivals::queues).done(); }

    static QueueArrivals of(const QueueArrivals& in)
    {
        using T = QueueArrivals;
        return AllowList(in).figures(&T::profile, &T::silentFor, &T::isSilenceExact).names(&T::queue).done();
    }

    static QList<float> of(const QList<float>& numbers) { return numbers; }

    static ArrivalProfile of(const ArrivalProfile& in)
    {
        using T = ArrivalProfile;
        return AllowList(in).figures(&T::from, &T::jobs, &T::grain).done();
    }

    static ReadLoad of(const ReadLoad& in)
    {
        return AllowList(in).figures(&ReadLoad::readPerSecond, &ReadLoad::changedPerSecond).done();
    }

    static SchemaState of(const SchemaState& in)
    {
        using T = SchemaState;
        return AllowList(in).figures(&T::version, &T::background, &T::boringnode).done();
    }

    static BackgroundCommand of(const BackgroundCommand& in)
    {
        using T = BackgroundCommand;
        return AllowList(in)
            .figures(&T::version)
            .names(&T::name, &T::table, &T::status)
            .masked(hiddenReason, &T::error)
            .done();
    }

    static BoringnodeState of(const BoringnodeState& in)
    {
        using T = BoringnodeState;
        return AllowList(in)
            .figures(&T::layout, &T::hasNarrowText, &T::hasBackup, &T::schedules)
            .names(&T::writer)
            .done();
    }

    static Schedule of(const Schedule& in)
    {
        using T = Schedule;
        return AllowList(in).figures(&T::paused, &T::nextRunIn, &T::zoneUnknown).names(&T::id).done();
    }

    // Queues.

    static QueueStats of(const QueueStats& in)
    {
        using T = QueueStats;
        return AllowList(in)
            .figures(&T::id, &T::paused, &T::deadLetter, &T::stuck, &T::longestOverdue, &T::expiring, &T::firstExpiry,
                     &T::activity, &T::deepestGroups, &T::heldKeys, &T::fetch, &T::blockers, &T::unaccountedGroups,
                     &T::attempts, &T::times, &T::mix)
            .publicFigures(queueFigures)
            .done();
    }

    static QueueId of(const QueueId& in)
    {
        return AllowList(in).names(&QueueId::system, &QueueId::table, &QueueId::name).done();
    }

    static QueueActivity of(const QueueActivity& in)
    {
        using T = QueueActivity;
        return AllowList(in)
            .figures(&T::sinceLastStart, &T::runTime, &T::earlierRunTime, &T::earlierArrivalRate,
                     &T::finishedLastMinute, &T::failedLastMinute, &T::earlierFailuresPerMinute, &T::usualStartGap)
            .done();
    }

    static GroupDepth of(const GroupDepth& in)
    {
        using T = GroupDepth;
        return AllowList(in).figures(&T::ready, &T::deepestPartReady).masked("one group", &T::name).done();
    }

    static HeldKey of(const HeldKey& in)
    {
        using T = HeldKey;
        return AllowList(in)
            .figures(&T::held, &T::holdsAll, &T::waited)
            .names(&T::policy, &T::blockingState)
            .masked("…", &T::key, &T::blockingJob)
            .done();
    }

    static FetchCost of(const FetchCost& in)
    {
        using T = FetchCost;
        return AllowList(in)
            .figures(&T::sorts, &T::estimatedRows, &T::rowsRead, &T::buffers, &T::time, &T::timedOut)
            .names(&T::partitions)
            .done();
    }

    static JobGroup of(const JobGroup& in)
    {
        using T = JobGroup;
        return AllowList(in)
            .figures(&T::jobs, &T::waited, &T::isGone)
            .masked("something", &T::waitsFor)
            .masked("the rest is hidden on this public screen", &T::status)
            .done();
    }

    static Attempts of(const Attempts& in)
    {
        using T = Attempts;
        T out = AllowList(in)
                    .figures(&T::failedRepeatedly, &T::retried, &T::mostRetried, &T::mostUnended, &T::unclaimable,
                             &T::fetchSkipsUnclaimable, &T::stuck, &T::longestRunning)
                    .done();
        if (out.unclaimable)
            out.unclaimable->remark = "cannot be claimed";
        return out;
    }

    /// The application may choose a job's id.
    static NamedJob of(const NamedJob& in)
    {
        using T = NamedJob;
        return AllowList(in)
            .figures(&T::attempts, &T::unended, &T::alike, &T::runningFor, &T::workerIsGone)
            .names(&T::kind)
            .masked("…", &T::id)
            .done();
    }

    static QueueTimes of(const QueueTimes& in)
    {
        return AllowList(in).figures(&QueueTimes::all, &QueueTimes::byKind, &QueueTimes::added).done();
    }

    /// By the name of a kind of job.
    static QMap<QString, JobTimes> of(QMap<QString, JobTimes> byKind)
    {
        for (JobTimes& times : byKind)
            times = of(times);
        return byKind;
    }

    static JobTimes of(const JobTimes& in)
    {
        using T = JobTimes;
        return AllowList(in).figures(&T::wait, &T::run, &T::ended, &T::failed).done();
    }

    static Histogram of(const Histogram& in) { return {in.buckets}; }
};

template <typename T>
template <typename... Field>
AllowList<T>& AllowList<T>::figures(Field T::*... fields)
{
    ((m_to.*fields = PublicPart::of(m_from.*fields)), ...);
    return *this;
}

} // namespace

Sample publicPartOf(const Sample& sample)
{
    return PublicPart::of(sample);
}

} // namespace qs
