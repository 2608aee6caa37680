#include "app/demo/demo.h"
#include "tests/support/database.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

#include <QSignalSpy>

class DemoTest : public QObject
{
    Q_OBJECT

private slots:
    void everyTaskCanBeDoneOnTheDistributionsServer()
    {
        qputenv("QUEUESCOPE_PG_BIN", installedServers().value(15, installedServers().first()).toUtf8());
        Demo demo({}, true);
        QSignalSpy ready(&demo, &Demo::ready);
        QString title;
        QString button;
        connect(&demo, &Demo::guided, &demo, [&](const QString& heading, const QString&, const QString& label) {
            title = heading;
            button = label;
        });
        QTRY_COMPARE_WITH_TIMEOUT(button, "Skip", 120'000);
        const QString url = ready.at(0).at(0).toString();
        TimesByKind dayAgo;
        demo.recorder()->recallTimes(demo.source(url).key(), {}, {clockNow() - 25h, clockNow() - 23h}, this,
                                     [&](TimesByKind times) { dayAgo = std::move(times); });
        QTRY_COMPARE_WITH_TIMEOUT(dayAgo.size(), 5U, 30'000);

        const QList<QList<QStringList>> tasks{
            {{"fix", url, "terminate-session"}},
            {},
            {{"jobs", url, "--field", "order=48151", "--set-field", R"(zip="10115")", "--retry"},
             {"jobs", url, "--error", "ETIMEDOUT", "--retry"}},
            {{"fix", url, "run-schedule:sales-report"}},
            {{"fix", url, "terminate-session"}, {"fix", url, "vacuum:pgboss.job"}},
            {{"fix", url, "upgrade-pg-boss"}}};
        for (qsizetype i = 0; i < tasks.size(); ++i) {
            QTRY_VERIFY_WITH_TIMEOUT(title.startsWith(say("%1 of %2", i + 1, tasks.size())), 60'000);
            for (const QStringList& fix : tasks[i]) {
                QString said;
                const auto isDone = [&] {
                    return said.contains("Done in") ||
                           (said += runQueuescope(fix + QStringList{"--apply"}).out).contains("Done in");
                };
                QTRY_VERIFY2_WITH_TIMEOUT(isDone(), qUtf8Printable(said), 60'000);
            }
            QTRY_VERIFY_WITH_TIMEOUT(button != u"Skip", 60'000);
            demo.advance();
        }
        QTRY_COMPARE_WITH_TIMEOUT(title, "The end", 60'000);
    }
};

QS_SUITE(DemoTest)
#include "tst_Demo.moc"
