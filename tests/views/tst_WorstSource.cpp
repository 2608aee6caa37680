#include "models/presenters/wallboard.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/queuelist.h"

class WorstSourceTest : public QObject
{
    Q_OBJECT

private slots:
    void theBannerAndTheWallLeadWithIt()
    {
        Database first;
        const auto server = startServer();
        Database second(*server);
        first.runFile("pg_boss_layout");
        second.runFile("pg_boss_layout");
        WindowDriver ui("calm", say("[[source]]\nname = 'calm'\nurl = '%1'\n[[source]]\nname = 'busy'\nurl = '%2'\n"
                                    "[rules.consumer-stalled]\nenabled = false\n",
                                    first.url(), second.url()));
        ui.fleet.add(Source::resolve("busy", ui.fleet.config()));
        ui.window.showPage("queues");
        QTRY_COMPARE_WITH_TIMEOUT(ui.verdict(), "All is well: 6 queues in 2 sources", 30'000);
        auto* list = ui.find<QueueList>({});
        list->pick({ui.fleet.monitors().front()});

        addBossJobs(second, "emails", 5, 20min);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("busy: Queue emails is 20 min behind"), 30'000);
        ui.window.showPage("alerts");
        QS_CONTAINS(ui.verdict(), "busy: ");

        // Among equals the selected source leads on its own pages, and the longer wait elsewhere.
        addBossJobs(first, "thumbnails", 5, 6min);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("calm: Queue thumbnails is 6 min behind"), 30'000);
        QS_CONTAINS(ui.find<ElidedLabel>("verdictDetail")->fullText(), "Also busy: Queue emails is 20 min behind");
        ui.window.showPage("queues");
        QS_CONTAINS(ui.verdict(), "busy: ");
        QS_CONTAINS(WallBoard(ui.fleet).verdict.headline, "busy: Queue emails");
        ui.click("showVerdictIncident");
        QCOMPARE(list->selection().monitor, ui.fleet.monitors().back());

        list->pick({ui.fleet.monitors().front()});
        server->stop();
        QTRY_COMPARE_WITH_TIMEOUT(WallBoard(ui.fleet).verdict.health, Health::Critical, 30'000);
        QS_CONTAINS(WallBoard(ui.fleet).verdict.headline, "busy: No data for ");
        QS_CONTAINS(WallBoard(ui.fleet).verdict.detail, "calm: Queue thumbnails");
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("busy: Cannot reach"), 30'000);
    }
};

QS_SUITE(WorstSourceTest)
#include "tst_WorstSource.moc"
