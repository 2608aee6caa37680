#include "models/alerts/registry.h"
#include "models/files/files.h"
#include "models/monitor/archivewriter.h"
#include "models/monitor/source.h"
#include "models/notices/incidentfile.h"
#include "models/plans/journal.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QJsonDocument>

/// The files in tests/fixtures/0.1 were written by that release. Only recording and tracking drop entries by age, and
/// neither runs here with today's time, so these tests do not expire.
class ReleasedFilesTest : public QObject
{
    Q_OBJECT

    const QString m_key = "127.0.0.1:54871/shop";
    const QString m_identity = "7723550775384749748/16384";
    const QueueId m_mail{"outbox", "public.outbox", "mail"};
    const QueueId m_reports{"outbox", "public.outbox", "reports"};
    const TimeRange m_recorded{Instant(Seconds(1'798'279'200)), Instant(Seconds(1'798'279'400))};
    QString m_problems;

    static QString fixture(const QString& name) { return sourcePath("tests/fixtures/0.1/" + name); }
    static qint64 wholeSeconds(Instant at) { return static_cast<qint64>(epochSeconds(at)); }

    ArchiveWriter openHistory()
    {
        return {dataPath("history.sqlite"), 1 << 30, [this](const QString& problem) { m_problems += problem; }};
    }

    /// Runs of equal values, as "12×3 gap 20×1".
    QString runsOf(const Series& series) const
    {
        std::vector<std::pair<QString, int>> runs;
        for (const Point& point : series.over(m_recorded, 1'000'000)) {
            const QString value = point.isGap() ? "gap" : withQuality(point.quality, QString::number(point.high));
            if (runs.empty() || runs.back().first != value)
                runs.emplace_back(value, 0);
            ++runs.back().second;
        }
        QStringList words;
        for (const auto& [value, length] : runs)
            words << (value == u"gap" ? value : say("%1×%2", value, length));
        return words.join(' ');
    }

private slots:
    void init()
    {
        m_problems.clear();
        for (const char* name : {"history.sqlite", "journal.jsonl", "notices.json"}) {
            QFile::remove(dataPath(name));
            QVERIFY(QFile::copy(fixture(name), dataPath(name)));
            QVERIFY(QFile::setPermissions(dataPath(name), QFile::ReadOwner | QFile::WriteOwner));
        }
    }

    void configKeepsItsSources()
    {
        const Config config = loadConfig(fixture("config.toml"), defaultRuleBook());
        QCOMPARE(config.sources.size(), 3);
        // History and incidents are stored under this key.
        QCOMPARE(Source::resolve("shop", config).key(), m_key);
        const SavedSource& billing = config.sources[1];
        QCOMPARE(billing.name, "billing");
        QCOMPARE(billing.url, "service=billing");
        QCOMPARE(billing.actionUrl, "service=billing-owner");
        QVERIFY(billing.readOnly && !billing.usesKeychain);
        QCOMPARE(billing.passwordCommand, "print-token billing");
        QCOMPARE(billing.ssh, "bastion.invalid");
        QCOMPARE(billing.sshOptions, QStringList({"-p", "2222"}));
        QCOMPARE(config.sources[2].url, "redis://cache.invalid:6379/2");
        QVERIFY(config.sources[2].usesKeychain);
    }

    void configKeepsItsRules()
    {
        const RuleBook rules = loadConfig(fixture("config.toml"), defaultRuleBook()).rules;
        const Limits usual = rules["backlog-age"].forQueue("mail");
        QCOMPARE(usual.warning, 300);
        QCOMPARE(usual.critical.value_or(0), 1800);
        QCOMPARE(usual.hold.count(), 1);
        const Limits reports = rules["backlog-age"].forQueue("reports");
        QCOMPARE(reports.warning, 7200);
        QCOMPARE(reports.critical.value_or(0), 21'600);
        QCOMPARE(reports.hold.count(), 2);
        QCOMPARE(rules["dead-tuples"].limits.warning, 20'000);
        QVERIFY(!rules["backlog-growing"].limits.enabled && !rules["consumer-stalled"].limits.enabled);
    }

    void configKeepsItsTable()
    {
        const SystemDescription outbox = loadConfig(fixture("config.toml"), defaultRuleBook()).systems.front();
        QCOMPARE(outbox.name, "outbox");
        QCOMPARE(outbox.detection.source, "shop");
        QCOMPARE(outbox.detection.table, "public.outbox");
        QCOMPARE(outbox.base.jobs.ready.text, "sent_at IS NULL");
        QCOMPARE(outbox.base.jobs.running.text, "sent_at IS NULL AND locked_by IS NOT NULL");
        QCOMPARE(outbox.base.jobs.failed.text, "attempts >= 10");
        QCOMPARE(outbox.base.jobs.finished.text, "sent_at IS NOT NULL");
        QCOMPARE(outbox.base.jobs.dueAt.text, "created_at");
        QCOMPARE(outbox.base.jobs.queue.text, "topic");
        QCOMPARE(outbox.base.fetch.order.text, "created_at");
        QCOMPARE(outbox.base.jobs.id.text, "id");
    }

    void configKeepsItsOnCallSettings()
    {
        const Config config = loadConfig(fixture("config.toml"), defaultRuleBook());
        QCOMPARE(config.interval.count(), 1);
        QVERIFY(config.keepsHistory);
        QCOMPARE(config.historyBytes, 200 << 20);
        const NoticeSettings& notices = config.notices;
        QCOMPARE(notices.wait.count(), 2);
        QCOMPARE(notices.heartbeatUrl.variable, "HEARTBEAT_URL");
        QCOMPARE(notices.heartbeatEvery.count(), 300);
        QCOMPARE(notices.webhooks.size(), 2);
        const Webhook& ops = notices.webhooks[0];
        QCOMPARE(ops.name, "ops");
        QCOMPARE(ops.url.variable, "OPS_URL");
        QVERIFY(ops.kind == Webhook::Json && !ops.criticalOnly);
        const Webhook& pager = notices.webhooks[1];
        QCOMPARE(pager.name, "pagerduty");
        QCOMPARE(pager.url.text, "http://127.0.0.1:54872/");
        QCOMPARE(pager.routingKey.variable, "PAGERDUTY_KEY");
        QVERIFY(pager.kind == Webhook::PagerDuty && pager.criticalOnly);
    }

    void historyKeepsItsSeries()
    {
        ArchiveWriter history = openHistory();
        StoredHistory mail;
        StoredHistory reports;
        history.attempt([&](Archive& archive) {
            mail = archive.recall(m_key, m_mail, m_recorded);
            reports = archive.recall(m_key, m_reports, m_recorded);
        });
        QCOMPARE(m_problems, "");
        // The gap is the restart. What precedes it is stored in chunks, and what follows as unsorted polls.
        QCOMPARE(runsOf(mail.series[Metric::Ready]), "12×12 20×11 gap 20×5 gap");
        QCOMPARE(runsOf(reports.series[Metric::Ready]), "3×9 0×14 gap 0×5 gap");
        QCOMPARE(runsOf(mail.series[Metric::LiveTuples]), "≈15×12 ≈23×11 gap ≈23×5 gap");
        QCOMPARE(runsOf(mail.series[Metric::VacuumThreshold]), "53×23 gap 1000×5 gap");
        QCOMPARE(qRound(mail.series[Metric::OldestReady].at(Instant(Seconds(1'798'279'301))).high), 600);
        QCOMPARE(mail.series.size(), 13);
        QCOMPARE(mail.markers.size(), 1);
        QCOMPARE(mail.markers[0].label, "vacuum");
        QCOMPARE(wholeSeconds(mail.markers[0].at), 1'798'279'309);
    }

    void historyKeepsItsAlerts()
    {
        const Past past = openHistory().readPast(m_key);
        QCOMPARE(m_problems, "");
        QCOMPARE(past.identity, m_identity);
        QVERIFY((past.queues == std::vector{m_mail, m_reports}));
        QCOMPARE(past.alerts.size(), 2);

        const Alert& open = past.alerts[0];
        QCOMPARE(open.id(), "backlog-age/public.outbox/mail/1798279300597");
        QVERIFY(open.unconfirmed);
        QCOMPARE(wholeSeconds(open.closedAt.value_or(Instant())), 1'798'279'329);
        QVERIFY(open.peak == Severity::Warning && open.finding.subject == Subject::of(m_mail));
        QCOMPARE(open.finding.summary, "mail is 10 min behind");
        QCOMPARE(open.finding.cause, "It will not drain: clearing it in 10 min takes 0.1 more jobs/s.");
        QS_CONTAINS(open.finding.nextStep, "Deal with the alert that causes it.");
        QVERIFY(open.finding.sql.endsWith("FROM public.outbox WHERE (topic)::text = 'mail';"));
        QStringList evidence;
        for (const Fact& fact : open.finding.evidence)
            evidence << fact.key + '=' + fact.text;
        QCOMPARE(evidence.join(", "),
                 "oldest_ready_seconds=10 min, ready=20, running=0, extra_jobs_per_second_needed=0");

        const Alert& closed = past.alerts[1];
        QCOMPARE(closed.id(), "backlog-age/public.outbox/reports/1798279300597");
        QVERIFY(!closed.unconfirmed);
        QCOMPARE(wholeSeconds(closed.closedAt.value_or(Instant())), 1'798'279'309);
        QCOMPARE(closed.finding.summary, "reports is 3 h behind");
    }

    void journalKeepsItsRunAndUndo()
    {
        const auto entries = Journal().read(m_identity);
        QCOMPARE(entries.size(), 1);
        const JournalEntry& run = entries[0];
        QCOMPARE(run.run, "e275a30a-096f-4cd1-bb8a-10ce3def81f1");
        QCOMPARE(wholeSeconds(run.at), 1'798'279'326);
        QCOMPARE(run.action, "tune-autovacuum:public.outbox");
        QCOMPARE(run.summary, "Give public.outbox autovacuum options that suit a queue");
        QCOMPARE(run.tables, QStringList{"public.outbox"});
        QVERIFY(run.undoable && !run.undo);
        QCOMPARE(run.steps.size(), 1);
        QVERIFY(run.steps[0].sql.startsWith("ALTER TABLE public.outbox SET (autovacuum_analyze_scale_factor = 0.02,"));
        QCOMPARE(run.undoSteps.size(), 1);
        QCOMPARE(run.undoSteps[0].table, "public.outbox");
        QCOMPARE(run.undoSteps[0].sql, "ALTER TABLE IF EXISTS public.outbox RESET (autovacuum_analyze_scale_factor), "
                                       "RESET (autovacuum_analyze_threshold), RESET (autovacuum_enabled), "
                                       "RESET (autovacuum_vacuum_cost_limit), RESET (autovacuum_vacuum_scale_factor), "
                                       "RESET (autovacuum_vacuum_threshold)");
        QCOMPARE(run.result.status, Result::Done);
        QCOMPARE(run.result.message, "Done in 23 ms.");
        QCOMPARE(run.result.proof.size(), 7);
        const Measurement& threshold = run.result.proof.back();
        QCOMPARE(say("%1: %2 to %3", threshold.what, threshold.before, threshold.after),
                 "autovacuum threshold: 53 to 1,000");
    }

    void noticesKeepTheirIncidentsAndSilence()
    {
        IncidentFile file;
        file.change([](IncidentTracker&) {});
        QCOMPARE(file.problem(), "");
        const IncidentTracker& tracker = file.tracker();
        QCOMPARE(wholeSeconds(tracker.silences.value(m_key).at(0).until), 1'798'293'878);
        QCOMPARE(tracker.incidents.size(), 2);

        const TrackedIncident& open = tracker.incidents[0];
        QCOMPARE(open.id, "bd58a7db-71fd-4098-bd47-c2842fa0708c");
        QCOMPARE(open.source, m_key);
        QCOMPARE(open.trouble.members, QStringList{"backlog-age/public.outbox/mail"});
        QVERIFY(open.acknowledged && !open.resolved);
        QCOMPARE(open.sent.value("ops"), NoticeStage::Warning);
        QCOMPARE(open.nextFor("ops", false), NoticeStage::Acknowledged);

        const TrackedIncident& resolved = tracker.incidents[1];
        QCOMPARE(resolved.trouble.summary, "reports is 3 h behind");
        QCOMPARE(resolved.sent.value("ops"), NoticeStage::Resolved);
        QCOMPARE(resolved.nextFor("ops", false), NoticeStage::Nothing);

        // Writing it back loses no field.
        const QJsonObject released = QJsonDocument::fromJson(readFile(fixture("notices.json")).toUtf8()).object();
        const QJsonObject written = tracker.toJson();
        QCOMPARE(written["format"], released["format"]);
        QCOMPARE(written["silenced_until"], released["silenced_until"]);
        QCOMPARE(released.size(), 3);
        for (const int place : {0, 1}) {
            const QJsonObject incident = released["incidents"][place].toObject();
            for (const QString& key : incident.keys())
                QCOMPARE(written["incidents"][place][key], incident[key]);
        }
    }
};

QS_SUITE(ReleasedFilesTest)
#include "tst_ReleasedFiles.moc"
