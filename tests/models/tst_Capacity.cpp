#include "models/presenters/capacity.h"
#include "models/presenters/kindtable.h"
#include "models/presenters/runningjobs.h"
#include "tests/support/database.h"
#include "tests/support/programs.h"
#include "tests/support/scriptedwatch.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/tableview.h"

#include <QDoubleSpinBox>

class CapacityTest : public QObject
{
    Q_OBJECT

    /// 4 slots take 2 jobs a second, and 3 arrive.
    static TrueQueue behind(double t) { return {600 + t, 60 + t, 3, 2, 4}; }

    static Capacity capacityOf(const ScriptedWatch& watch, size_t place = 0)
    {
        return capacitiesOf(watch.history(), 2s).at(place);
    }

    static void script(ScriptedWatch& watch, const std::function<void(Sample&)>& edit,
                       TrueQueue (*truth)(double) = behind)
    {
        while (watch.elapsed() < 41) {
            Sample sample = watch.sampleOf(truth(watch.elapsed()));
            edit(sample);
            watch.accept(std::move(sample));
        }
    }

    static void enlist(Sample& sample, std::vector<Consumer> workers)
    {
        sample.tables[0].consumers = {std::move(workers), Quality::Exact, sample.at};
    }

    static QString rowText(const Table& table, size_t row)
    {
        QStringList cells;
        for (const Cell& cell : table.rows.at(row).cells)
            cells << cell.text;
        return cells.join('|');
    }

    static JobTimes jobs(double count, Seconds run, double failed = 0)
    {
        JobTimes times{.ended = count, .failed = failed};
        times.run.add(Histogram::bucketOf(run), count);
        return times;
    }

private slots:
    void aLevelCountOfRunningJobsGivesTheSlots()
    {
        ScriptedWatch watch;
        watch.run(41s, behind);
        const QJsonValue json = watch.json()["queues"][0]["capacity"];
        QCOMPARE(json["busy_slots"], 4);
        QCOMPARE(json["slots"], 4);
        QCOMPARE(json["slots_needed"], 6);
        QVERIFY(json["clears_in_seconds"].isNull());
        QCOMPARE(watch.metric("queue_slots_needed", "emails"), "6");

        // 16 slots take 8 a second, and 640 are ready.
        const Capacity capacity = capacityOf(watch);
        QCOMPARE(qRound(capacity.workload->timeToClear(16).value_or(0s).count()), 128);
        QCOMPARE(clearingSentence(capacity, 5),
                 "With 5 slots it falls behind. It takes 9 slots to clear it in 10 min.");
    }

    void withoutABacklogTheSlotsAreUnknown()
    {
        ScriptedWatch watch;
        watch.run(41s, [](double) { return TrueQueue{0, 0, 2, 2, 3}; });
        const QJsonValue json = watch.json()["queues"][0]["capacity"];
        QVERIFY(json["slots"].isNull());
        QCOMPARE(json["slots_needed"], 3);
        QCOMPARE(json["slots_needed_is_lower_bound"], true);
    }

    void unknownIsNotZero()
    {
        ScriptedWatch watch;
        watch.run(41s, [](double t) { return TrueQueue{600 + t, 60 + t, 1, 0, 0}; });
        const QJsonValue json = watch.json()["queues"][0]["capacity"];
        QCOMPARE(json["busy_slots"], 0);
        QVERIFY(json["slots"].isNull() && json["slots_needed"].isNull());
        QS_CONTAINS(clearingSentence(capacityOf(watch), 4), "it is not known how long a job of emails takes");

        ScriptedWatch unmarked;
        unmarked.run(41s, behind, [](QueueStats& queue) { queue.running = Count::notApplicable("not marked"); });
        QVERIFY(unmarked.json()["queues"][0]["capacity"]["busy_slots"].isNull());
        QS_CONTAINS(clearingSentence(capacityOf(unmarked), 4), "With 4× the workers it clears in about 2.1 min");
    }

    void workersThatHaveStoppedPromiseNothing()
    {
        ScriptedWatch watch;
        watch.run(121s, [](double t) {
            return t < 80 ? TrueQueue{600 - t, 60, 1, 2, 4} : TrueQueue{440 + t, t, 1, 0, 0};
        });
        const QJsonValue json = watch.json()["queues"][0]["capacity"];
        QCOMPARE(json["busy_slots"], 0);
        QVERIFY(json["slots"].isNull() && json["clears_in_seconds"].isNull());
        QS_CONTAINS(clearingSentence(capacityOf(watch), 20), "at best");
    }

    void oneBurstIsNotARateOfArrivals()
    {
        ScriptedWatch watch;
        watch.run(41s, [](double t) {
            return TrueQueue{(t < 25 ? 100 : 1100) - t, 60, t > 25 && t < 35 ? 101.0 : 1, 2, 4};
        });
        QCOMPARE(watch.json()["queues"][0]["capacity"]["slots_needed"], 2);
    }

    void oneLongJobBesideShortOnesIsNotTheOnlySlot()
    {
        ScriptedWatch watch;
        script(watch, [](Sample& sample) {
            sample.queues[0].running = {1, Quality::Exact, sample.at};
            sample.queues[0].activity = {{.runTime = 100ms}, Quality::Exact, sample.at};
        });
        QVERIFY(!capacityOf(watch).slotCount.isKnown());
    }

    void registeredSlotsCountTheirPauses()
    {
        ScriptedWatch watch;
        script(watch, [](Sample& sample) {
            enlist(sample, {{.pools = {{"emails", 6}, {"other", 9}}},
                            {.pools = {{"*", 2}}},
                            {.heartbeatMissed = true, .pools = {{"*", 50}}}});
        });
        const Capacity capacity = capacityOf(watch);
        QCOMPARE(formatReading(capacity.slotCount), "8");
        QCOMPARE(formatSlots(capacity.slotsNeeded), "≈12");
        QS_CONTAINS(clearingCaveat(capacity), "idle 50");
    }

    void queuesThatTakeTurnsShareTheirSlots()
    {
        ScriptedWatch watch;
        script(watch, [&](Sample& sample) {
            sample.queues.push_back(sample.queues[0]);
            sample.queues[1].id.name = "reports";
            const qint64 own = qRound(watch.elapsed()) % 4 == 0 ? 2 : 6;
            sample.queues[0].running = {own, Quality::Exact, sample.at};
            sample.queues[1].running = {8 - own, Quality::Exact, sample.at};
        });
        const Capacity capacity = capacityOf(watch, 1);
        QCOMPARE(formatReading(capacity.slotCount), "≈8");
        QCOMPARE(capacity.sharedWith, 1);
        QCOMPARE(qRound(capacity.workload->timeToClear(32).value_or(0s).count()), 128);
    }

    void moreWorkersAreNotPromisedBehindALock()
    {
        ScriptedWatch watch;
        script(watch, [](Sample& sample) {
            const SessionWork waiting{
                .client = "app", .statement = "UPDATE totals", .wait = "Lock:tuple", .sessions = 3};
            sample.activity = {
                {.samples = 2, .work = {waiting}, .clients = {{"app", 4, true}}}, Quality::Exact, sample.at};
        });
        QS_CONTAINS(clearingSentence(capacityOf(watch), 40), "75% of the workers' time is spent waiting for a lock");
        QVERIFY(watch.json()["queues"][0]["capacity"]["slots_needed"].isNull());
    }

    void runningJobsAreDatedAndComparedWithTheirKind()
    {
        const QueueId queue = ScriptedWatch::id();
        const Instant start = clockNow();
        const auto list = [&](const QStringList& ids) {
            JobMatches matches{.matched = ids.size(), .isComplete = true};
            for (const QString& id : ids)
                matches.jobs.push_back({queue, id, "Mail"});
            return matches;
        };
        RunningJobs running;
        running.take(list({"1"}), {start, start});
        QCOMPARE(running.nextToDate().value_or(JobRef()).id, "1");
        running.date({queue, "1"}, start - 36s);
        running.take(list({"2", "1"}), {start + 4s, start + 4s});
        QVERIFY(!running.nextToDate());
        const Table table = running.table({}, {}, {{{queue, "Mail"}, jobs(50, 4s)}});
        QCOMPARE(table.rows.at(0).cells[0].health, Health::Warning);
        QS_CONTAINS(rowText(table, 0), "10× usual|40 s|3.9 s");
        QS_CONTAINS(rowText(table, 1), "as usual|<4 s|");
        QS_CONTAINS(rowText(running.table({}, {}, {}), 0), "no usual|40 s|?|");
    }

    void aMarkersOwnStepIsOnNeitherSide()
    {
        const Instant hour(1000h);
        const MarkerSides fresh(hour + 90s, 5min, hour + 4min);
        QCOMPARE(fresh.before.to, hour + 1min);
        QCOMPARE(fresh.after.from, hour + 2min);
        QCOMPARE(fresh.after.to, hour + 4min);
        const MarkerSides old(hour + 90s, 5min, hour + 9h);
        QCOMPARE(old.before.from, hour - 1h);
        QCOMPARE(old.after.to, hour + 2h);
    }

    void kindsAreComparedOverTheTimeThatWasWatched()
    {
        const Instant start(1000h);
        Series depth;
        for (int second = 0; second <= 600; second += 10)
            second > 60 && second < 540 ? depth.addGap() : depth.add(start + Seconds(second), 0, Quality::Exact);
        const Seconds watched = watchedTime(depth, {start, start + 10min});
        QCOMPARE(watched.count(), 120);

        const QueueId queue = ScriptedWatch::id();
        const SideTimes before{
            {{{queue, "Fixed"}, jobs(100, 1s, 50)}, {{queue, "Gone"}, jobs(100, 1s)}, {{queue, "Slow"}, jobs(100, 1s)}},
            watched};
        const SideTimes after{{{{queue, "Fixed"}, jobs(500, 1s)}, {{queue, "Slow"}, jobs(200, 3s, 20)}}, 10min};
        const Table table = markerTable({}, before, after);
        QS_CONTAINS(rowText(table, 0), "none since|Gone");
        QS_CONTAINS(rowText(table, 1), "fails more, runs 3.1× as long|Slow");
        QS_CONTAINS(rowText(table, 1), "0% → 10%|50 → 20");
        QS_CONTAINS(rowText(table, 2), "better|Fixed");
    }

    void realWorkers_data() { addNamedRows({"graphile-worker", "pg-boss-12.40"}); }

    void realWorkers()
    {
        const QString library = QTest::currentDataTag();
        Database db;
        runClient("capacity", {library, db.url(), "mail", "fill", "150"});
        const auto workers = Background::client("capacity", {library, db.url(), "mail", "work", "3", "1000"});
        Watch watch(db.url());
        Count found;
        QVERIFY(watch.until([&] {
            const auto capacities = capacitiesOf(watch.history(), 1s);
            found = capacities.empty() ? Count() : capacities.front().slotCount;
            return library.startsWith("pg-boss") ? found.isExact() : found.isKnown();
        }));
        QCOMPARE(found.value(), 3);
    }

    void thePageTriesOtherSlotsAndLeadsToARunningJob()
    {
        Database db;
        runClient("capacity", {"pg-boss-12.30", db.url(), "mail", "fill", "150"});
        db.run("UPDATE pgboss.job SET state = 'active', started_on = now() - interval '10 min', created_on = now() - "
               "interval '1 h' "
               "WHERE id = (SELECT id FROM pgboss.job LIMIT 1)");
        const QString slow = db.run("SELECT id FROM pgboss.job WHERE state = 'active'").at(0).text("id");
        const auto workers = Background::client("capacity", {"pg-boss-12.30", db.url(), "mail", "work", "2", "100"});
        WindowDriver ui(db.url());
        ui.window.showPage("capacity");
        auto* running = ui.find<TableView>("Running jobs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("Running jobs").contains("× usual\t10 min"), 60'000);
        const auto* clearing = ui.find<ElidedLabel>("clearing");
        QTRY_VERIFY_WITH_TIMEOUT(clearing->fullText().contains("clears in"), 60'000);
        ui.find<QDoubleSpinBox>("capacityUnits")->setValue(9);
        QS_CONTAINS(clearing->fullText(), "With 9");

        running->setCurrentIndex(running->model()->index(0, 0));
        ui.click("openRunningJob");
        QCOMPARE(ui.window.currentPage(), "jobs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("Jobs").contains(slow.left(8)), 60'000);
    }
};

QS_SUITE(CapacityTest)
#include "tst_Capacity.moc"
