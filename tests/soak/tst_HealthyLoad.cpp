#include "tests/support/suite.h"

class HealthyLoadTest : public QObject
{
    Q_OBJECT

private slots:
    void tenMinutesOfRealPgBossRaiseNoWarning()
    {
        const auto server = startServer();
        Database db(*server);
        const auto load = Background::client("pg-boss", {"12.30", db.url(), "healthy"});
        Watch watch(db.url(), {}, std::nullopt);
        watch.during(10min);
        QCOMPARE(watch.warnings(), "");
        QVERIFY(db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'completed'") > 20'000);
        QVERIFY(db.number("SELECT count(*) n FROM pgboss.job WHERE retry_count > 0") > 0);
        QVERIFY(!watch.history().markers().empty());
    }
};

QS_SUITE(HealthyLoadTest)
#include "tst_HealthyLoad.moc"
