#include "models/monitor/connector.h"
#include "tests/support/jobscommand.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

/// The systems that run on PostgreSQL, MySQL and SQLite alike, each filled and drained by its real client.
class FrameworksTest : public QObject
{
    Q_OBJECT

    static QStringList clientOf(const QString& system, const QString& url)
    {
        const QString script = sourcePath("tests/clients/" + system);
        if (system == u"django-tasks")
            return {qEnvironmentVariable("QUEUESCOPE_TOOLS") + "/django/bin/python", script + ".py", url};
        if (system == u"delayed-job")
            return {"ruby", script + ".rb", url};
        return {"php", "-d", "date.timezone=UTC", script + ".php", url};
    }

private slots:
    void isCountedSearchedChangedAndAlertedOn_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("retry");
        QTest::addColumn<QString>("backdate");
        const std::pair<const char*, const char*> stores[]{{"postgres", "%1 = %1 - interval '2 h'"},
                                                           {"mysql", "%1 = %1 - INTERVAL 2 HOUR"},
                                                           {"sqlite", "%1 = datetime(%1, '-2 hours')"}};
        for (const auto& [store, shift] : stores) {
            const auto row = [kind = store](const char* system, const char* retry, const char* table,
                                            const char* change, const QStringList& columns) {
                QStringList changes;
                for (const QString& column : columns)
                    changes << say(change, column);
                QTest::addRow("%s on %s", system, kind)
                    << system << kind << retry << say("UPDATE %1 SET %2", table, changes.join(", "));
            };
            row("laravel", "queue:retry", "jobs", "%1 = %1 - 7200", {"available_at", "created_at", "reserved_at"});
            row("symfony-messenger", "messenger:failed:retry", "messenger_messages", shift,
                {"available_at", "created_at", "delivered_at"});
            row("django-tasks", "1 changed", "django_tasks_database_dbtaskresult", shift,
                {"enqueued_at", "started_at"});
            row("delayed-job", "1 changed", "delayed_jobs", shift, {"run_at", "created_at"});
        }
    }

    void isCountedSearchedChangedAndAlertedOn()
    {
        QFETCH(QString, system);
        QFETCH(QString, kind);
        QFETCH(QString, retry);
        QFETCH(QString, backdate);
        AnyStore store(kind);
        if (kind == u"sqlite")
            writeFile(store.url().mid(7), {});
        QStringList arguments = clientOf(system, store.url());
        const QString program = arguments.takeFirst();
        if (system == u"django-tasks" && !QFile::exists(program))
            QSKIP("needs micromamba to install it");
        if (system == u"delayed-job") {
            Background(program, arguments).process().kill();
        } else {
            const Finished filled = runProgram(program, arguments);
            QVERIFY2(filled.code == 0, qUtf8Printable(filled.out + filled.err));
        }

        const QString url = store.url();
        const QString failedIn = system == u"symfony-messenger" ? "dead" : "emails";
        Watch watch(url);
        watch.during(1500ms);
        QCOMPARE(watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        const QueueStats queue = watch.queue("emails");
        QCOMPARE(queue.id.system, system);
        QCOMPARE(formatReading(queue.ready) + formatReading(queue.scheduled) + formatReading(queue.running) +
                     formatReading(watch.queue(failedIn).failed),
                 "6211");
        QVERIFY(queue.oldestReady.value() > 0s && queue.oldestReady.value() < 5min);
        QVERIFY2(watch.alerts().empty(),
                 watch.alerts().empty() ? "" : qUtf8Printable(watch.alerts().front().finding.summary));

        const bool isPhp = program == u"php";
        const QString name = isPhp ? "App\\Jobs\\Letter" : system == u"django-tasks" ? "__main__.Letter" : "Letter";
        QCOMPARE(countJobs(url, {"--kind", name, "--state", "ready"}), 6);
        QCOMPARE(countJobs(url, {"--state", "failed"}), 1);
        if (failedIn == u"emails") {
            const QJsonValue failed = findJobs(url, {"--error", "mailbox full"}).value("jobs")[0];
            const Finished detail = runJobs(url, {"--state", "failed", "--id", failed["id"].toString()});
            QS_CONTAINS(detail.out + detail.err, "\"stack\"");
        }
        if (system != u"delayed-job") {
            for (const char* text : {"uploads/48151.csv", "Müller", "MÜLLER"})
                QCOMPARE(countJobs(url, {"--match", text}), 1);
            const QString error = findJobs(url, {"--error", "DETAIL: it's"}).value("jobs")[0]["error"].toString();
            const QString start = system == u"laravel" ? "RuntimeException: " : isPhp ? "" : "builtins.RuntimeError: ";
            QCOMPARE(error.section(" in /", 0, 0), start + "mailbox full\nDETAIL: it's \"over\" quota");
        }
        const QString before = jobsByState(url);
        QS_CONTAINS(applyToJobs(url, {"--retry"}), retry);
        QCOMPARE(applyToJobs(url, {"--state", "ready", "--delete"}), retry == u"1 changed" ? "7 changed" : "6 changed");
        QCOMPARE(countJobs(url, {"--state", "ready"}), 0);
        applyToJobs(url, {"--delete", "--undo"});
        applyToJobs(url, {"--retry", "--undo"});
        QCOMPARE(jobsByState(url), before);

        QCOMPARE(applyToJobs(url, {"--run-now"}), "2 changed");
        QCOMPARE(applyToJobs(url, {"--run-now", "--undo"}), "2 changed");
        store.query(backdate);
        QS_CONTAINS(watch.awaitAlert("backlog-age").finding.summary, "emails is 2 h");
        if (system != u"delayed-job")
            watch.awaitAlert("stuck-jobs");

        const QStringList clone{"--state", "scheduled", "--clone"};
        QCOMPARE(applyToJobs(url, clone), "2 changed");
        QCOMPARE(applyToJobs(url, {"--undo"}), "2 changed");
        QCOMPARE(applyToJobs(url, clone), "2 changed");
        QVERIFY(countJobs(url, {"--state", "ready", "--since", "1h"}) >= 2);
        QCOMPARE(applyToJobs(url, {"--run-now"}), "2 changed");
        // The PHP clients also take the job whose time has run out. delayed_job's columns round to whole seconds.
        QTest::qWait(1000);
        QCOMPARE(runProgram(program, arguments << "drain").out.trimmed(), isPhp                      ? "11"
                                                                          : system == u"delayed-job" ? "[10, 0]"
                                                                                                     : "10");
    }
};

QS_SUITE(FrameworksTest)
#include "tst_Frameworks.moc"
