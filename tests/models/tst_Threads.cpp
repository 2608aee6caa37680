#include "models/monitor/servelink.h"
#include "models/threads/thread.h"
#include "models/threads/threadedobject.h"
#include "tests/support/sharedserve.h"
#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QThread>
#include <QTimer>

#include <future>
#include <memory>
#include <vector>

class ThreadsTest : public QObject
{
    Q_OBJECT

    using Numbers = ThreadedObject<QList<int>>;

    static std::unique_ptr<QList<int>> newList(const Thread::Post&) { return std::make_unique<QList<int>>(); }

    /// Throws what is no std::exception, on the polling thread, for as long as it is told to.
    struct FailingClock : Clock {
        Seconds steady() const override
        {
            if (isFailing && QThread::currentThread() != qApp->thread())
                throw 42;
            return steadyNow();
        }

        std::atomic_bool isFailing = false;
    };

private slots:
    void cleanup() { QVERIFY(joinStoppedThreads()); }

    void callsRunInOrderOnAnotherThreadAndReplyOnThisOne()
    {
        Numbers numbers(newList, logFailure);
        QList<int> seen;
        const QThread* ranOn = nullptr;
        const QThread* repliedOn = nullptr;
        for (const int number : {1, 2, 3})
            numbers.call([number](QList<int>& list) { list << number; });
        numbers.call([&, reply = numbers.replier()](const QList<int>& list) {
            reply([&, copy = std::vector(list.begin(), list.end()), caller = QThread::currentThread()] {
                seen = {copy.begin(), copy.end()};
                ranOn = caller;
                repliedOn = QThread::currentThread();
            });
        });
        QTRY_COMPARE(seen, QList({1, 2, 3}));
        QVERIFY(ranOn != thread());
        QCOMPARE(repliedOn, thread());
    }

    void aCallThatHangsFillsTheBacklogAndDoesNotBlockQuitting()
    {
        std::promise<void> release;
        const auto finished = std::make_shared<std::promise<void>>();
        const auto isFinished = finished->get_future();
        bool replied = false;
        {
            Numbers numbers(newList, logFailure);
            numbers.call([released = release.get_future().share()](QList<int>&) { released.wait(); });
            QVERIFY(!numbers.isBacklogFull());
            for (int call = 0; call < 1000; ++call)
                numbers.call([](QList<int>&) {});
            QVERIFY(numbers.isBacklogFull());
            numbers.call([&replied, finished, reply = numbers.replier()](QList<int>&) {
                reply([&replied] { replied = true; });
                finished->set_value();
            });
        }
        release.set_value();
        isFinished.wait();
        QCoreApplication::processEvents();
        QVERIFY(!replied);
    }

    void aResultIsDroppedOnceItsThreadObjectIsGone()
    {
        std::promise<void> posted;
        const auto isPosted = posted.get_future();
        bool delivered = false;
        {
            const Thread background([&](const std::stop_token&, const Thread::Post& post) {
                post([&] { delivered = true; });
                posted.set_value();
            });
            isPosted.wait();
        }
        QVERIFY(joinStoppedThreads());
        QCoreApplication::processEvents();
        QVERIFY(!delivered);
    }

    void itsOwnerDoesNotWaitForAThreadButItIsJoined()
    {
        std::promise<void> release;
        const auto held = std::make_shared<int>();
        {
            const Thread thread([held, released = release.get_future().share()](
                                    const std::stop_token&, const Thread::Post&) { released.wait(); },
                                Thread::Reads);
        }
        QVERIFY(!joinStoppedThreads());
        QCOMPARE(held.use_count(), 2);
        release.set_value();
        QTRY_VERIFY(joinStoppedThreads());
        QCOMPARE(held.use_count(), 1);
    }

    void anObjectThatThrowsIsReportedAndBegunAnew()
    {
        QStringList failures;
        ThreadedObject<QTimer> timer([](const Thread::Post&) { return std::make_unique<QTimer>(); },
                                     [&](const QString& why) { failures << why; });
        timer.call([](QTimer&) { throw std::out_of_range("in a call"); });
        QTRY_COMPARE(failures, QStringList{"an internal error: in a call"});
        timer.call([](QTimer& own) {
            connect(&own, &QTimer::timeout, [] { throw 42; });
            own.setSingleShot(true);
            own.start(0);
        });
        QTRY_COMPARE(failures.value(1), "an internal error of an unknown kind");
        bool isNew = false;
        const auto look = [&] {
            timer.call([&isNew, reply = timer.replier()](const QTimer& own) {
                reply([&isNew, was = own.isSingleShot()] { isNew = !was; });
            });
            return isNew;
        };
        QTRY_VERIFY(look());
    }

    void aSourceShowsAnExceptionOfAnyTypeAndPollingGoesOn()
    {
        Database db;
        db.runFile("fedify_layout");
        const auto clock = std::make_shared<FailingClock>();
        const SourceMonitor monitor(Source::resolve(db.url(), {}), configFrom("interval = '200ms'"), {.clock = clock});
        QTRY_VERIFY_WITH_TIMEOUT(monitor.isLive(), 30'000);
        const int epoch = monitor.latest().epoch;
        clock->isFailing = true;
        QTRY_VERIFY_WITH_TIMEOUT(monitor.verdict().headline.contains("an internal error"), 30'000);
        QVERIFY(!monitor.isLive());
        clock->isFailing = false;
        QTRY_VERIFY_WITH_TIMEOUT(monitor.isLive(), 30'000);
        QVERIFY(monitor.latest().epoch > epoch);
    }

    void theLinkToServeOutlastsATaskThatThrows()
    {
        Database db;
        const SharedServe serve(sourceToml("prod", db.url()));
        Source address = Source::resolve(serve.url(), {});
        address.access.passwordCommand = say("echo %1", SharedServe::token);
        QStringList errors;
        ServeLink link(address, false, 200ms, [&](const ServeUpdate& update) { errors << update.error; });
        bool hasRunNext = false;
        link.ask([](ServeClient&, const Thread::Post&) { throw 42; });
        link.ask([&](ServeClient&, const Thread::Post& post) { post([&] { hasRunNext = true; }); });
        QTRY_VERIFY_WITH_TIMEOUT(hasRunNext && errors.back().isEmpty(), 30'000);
        QVERIFY(errors.contains("an internal error of an unknown kind"));
    }
};

QS_SUITE(ThreadsTest)
#include "tst_Threads.moc"
