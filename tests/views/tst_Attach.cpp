#include "models/files/files.h"
#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"
#include "tests/support/tcpproxy.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QPushButton>
#include <QTextEdit>

class AttachTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;

    /// A laptop's config, whose token comes from a command.
    QFileInfo laptop(const QString& url, const QString& more = {}) const
    {
        writeFile(m_files.filePath("config.toml"), say("interval = '300ms'\n%1password_command = 'echo %2'\n%3",
                                                       sourceToml("team", url), SharedServe::token, more)
                                                       .toUtf8());
        return QFileInfo(m_files.filePath("config.toml"));
    }

private slots:
    void whatOneEngineerDoesTheOtherSees()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 40, 6min);
        WebReceiver web;
        const SharedServe serve(say("%1[notifications]\nwait = '1s'\n[[webhook]]\nkind = 'json'\nurl = '%2'",
                                    sourceToml("prod", db.url()), web.url("json")));
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("json").size(), 1U, 60'000);
        const QUrl link(web.requests("json")[0].body["url"].toString());

        const WindowDriver other(laptop(serve.url()));
        WindowDriver ui(laptop(link.toString(), sourceToml("prod", db.url()) + "watch = false"));
        ui.window.openIncident(IncidentLink::in(link).value_or(IncidentLink()));
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QTextEdit>("Alert detail")->isVisible(), 30'000);
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QPushButton>("acknowledge")->isVisible(), 30'000);
        ui.click("acknowledge");
        QTRY_COMPARE_WITH_TIMEOUT(other.find<QPushButton>("acknowledge")->text(), "Acknowledged by " + thisUser(),
                                  30'000);
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("json").back().body["acknowledged_by"].toString(), thisUser(), 30'000);
        ui.find<QWidget>("silenceQueue")->actions().front()->trigger();
        QTRY_COMPARE_WITH_TIMEOUT(other.find<QPushButton>("silence")->text(), "Partly silenced", 30'000);
        QS_CONTAINS(other.find<QPushButton>("silence")->toolTip(), "pgboss.emails until");

        ui.window.showPage("alerts");
        ui.click("addNote");
        ui.type("markText", "<b>I am on it</b>");
        ui.click("addMark");
        const auto& marks = other.fleet.monitors().at(0)->marks();
        QTRY_COMPARE_WITH_TIMEOUT(marks.size(), 1U, 30'000);
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QTextEdit>("Incident timeline")->toPlainText().contains("<b>I am on it</b>"),
                                 30'000);

        const SourceView& own = *ui.fleet.monitors().at(0);
        QVERIFY(own.capabilities().runsActions && !other.fleet.monitors().at(0)->capabilities().browsesJobs);
        const Fixer fixer = own.source().fixer(ui.fleet.config());
        QCOMPARE(fixer.apply(fixer.plan({{"tune-autovacuum"}}), {}, [](auto&) {}).status, Result::Done);
        const auto shared = [&] { return serve.get(say("/api/1/sources/%1/past", digestOf(own.location()))); };
        QTRY_VERIFY_WITH_TIMEOUT(shared().contains("tune-autovacuum") && shared().contains("Done in"), 30'000);

        Database elsewhere;
        elsewhere.runFile("pg_boss_layout");
        Source mistaken = own.source();
        mistaken.connection = elsewhere.spec();
        QS_CONTAINS(mistaken.fixer(ui.fleet.config()).plan({{"tune-autovacuum"}}).refusal(), "another database");
    }

    void aLostServeLooksLostAndItsGapFills()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 7, 1s);
        const SharedServe serve(sourceToml("prod", db.url()));
        TcpProxy network(serve.port());
        const WindowDriver ui(laptop(say("http://127.0.0.1:%1", network.port())));
        const auto hasPlotted = [&](double jobs) {
            return std::ranges::any_of(ui.find<ChartStack>("charts")->plotted("ready"),
                                       [&](QPointF point) { return point.y() == jobs; });
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasPlotted(7), 30'000);

        network.setSilent(true);
        addBossJobs(db, "emails", 5, 1s);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("Cannot reach serve"), 30'000);
        QVERIFY(!ui.fleet.monitors().at(0)->isLive() && !hasPlotted(12));
        addBossJobs(db, "emails", 3, 1s);
        QTRY_VERIFY_WITH_TIMEOUT(serve.get("/metrics").contains("state=\"ready\"} 15"), 30'000);
        network.setSilent(false);
        QTRY_VERIFY_WITH_TIMEOUT(hasPlotted(15) && hasPlotted(12) && hasPlotted(7), 60'000);
    }
};

QS_SUITE(AttachTest)
#include "tst_Attach.moc"
