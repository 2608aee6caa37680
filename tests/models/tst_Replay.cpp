#include "models/presenters/checkreport.h"
#include "models/presenters/prometheus.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/replayedwatch.h"
#include "tests/support/suite.h"

#include <QJsonArray>

/// Recorded replies of real servers, through each driver, the rules and the presenters.
class ReplayTest : public QObject
{
    Q_OBJECT

    static bool records() { return qEnvironmentVariableIsSet("QUEUESCOPE_RECORD"); }

    /// Polls for 16 s.
    static std::unique_ptr<ReplayedWatch> watched(const QString& name, const QString& liveUrl)
    {
        auto watch = std::make_unique<ReplayedWatch>(name, liveUrl);
        for (int poll = 0; poll < 8; ++poll)
            watch->poll();
        return watch;
    }

    /// Ready, scheduled, running and failed.
    static QString countsOf(const ReplayedWatch& watch, const QString& name)
    {
        for (const auto& item : checkJson(watch.fleet()).value("sources")[0]["queues"].toArray()) {
            const QJsonValue queue = item;
            if (queue["name"] == name && queue["ready_exact"].toBool())
                return say("%1 %2 %3 %4", queue["ready"].toInt(-1), queue["scheduled"].toInt(-1),
                           queue["running"].toInt(-1), queue["failed"].toInt(-1));
        }
        return {};
    }

private slots:
    void countsEachStateOnPostgres_data() { addNamedRows({"river", "oban", "solid-queue"}); }

    void countsEachStateOnPostgres()
    {
        const QString system = QTest::currentDataTag();
        const auto db = records() ? std::make_unique<Database>() : nullptr;
        const auto client = db ? installWithJobs(*db, system) : nullptr;
        const auto watch = watched(system, db ? db->url() : QString());
        QCOMPARE(countsOf(*watch, "emails"), "6 2 1 1");
        QS_CONTAINS(prometheusText(watch->fleet()), R"(queue="emails",state="ready"} 6)");
    }

    void findsAStalledQueue_data() { addNamedRows({"oban-mysql", "oban-sqlite"}); }

    void findsAStalledQueue()
    {
        const QString layout = QTest::currentDataTag();
        const auto table = records() ? std::make_unique<JobsTable>(layout) : nullptr;
        if (table) {
            table->add(300, "available", -20min);
            table->add(5, "retryable", 1h, {{"attempt", "1"}, {"errors", R"('[{"error":"full"}]')"}});
        }
        const auto watch = watched(layout, table ? table->store.url() : QString());
        QCOMPARE(countsOf(*watch, "emails"), "300 5 0 0");
        QCOMPARE(watch->monitor().alerts().front().rule, "consumer-stalled");
        QCOMPARE(checkStatus(watch->fleet()), CheckStatus::Warning);
        QS_CONTAINS(checkText(watch->monitor()), "WARNING consumer-stalled");
    }

    void countsEachStateOnRedis()
    {
        const auto store = records() ? std::make_unique<AnyStore>("redis") : nullptr;
        if (store)
            store->client("fill");
        QCOMPARE(countsOf(*watched("redis", store ? store->url() : QString()), "media"), "7 3 2 1");
    }

    void aReaderThatAsksSomethingNewFails()
    {
        const auto watch = watched("river", {});
        QVERIFY_THROWS_EXCEPTION(Error, watch->poll());
    }
};

QS_SUITE(ReplayTest)
#include "tst_Replay.moc"
