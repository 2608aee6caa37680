#include "models/monitor/backgroundthread.h"
#include "models/monitor/threadedobject.h"
#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QThread>

#include <future>
#include <memory>
#include <vector>

class ThreadsTest : public QObject
{
    Q_OBJECT

    using Numbers = ThreadedObject<QList<int>>;

    static std::unique_ptr<QList<int>> newList(const CallQueue::Post&) { return std::make_unique<QList<int>>(); }

private slots:
    void callsRunInOrderOnAnotherThreadAndReplyOnThisOne()
    {
        Numbers numbers(newList);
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
            Numbers numbers(newList);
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
            const BackgroundThread background([&](const std::stop_token&, const BackgroundThread::Post& post) {
                post([&] { delivered = true; });
                posted.set_value();
            });
            isPosted.wait();
        }
        QCoreApplication::processEvents();
        QVERIFY(!delivered);
    }
};

QS_SUITE(ThreadsTest)
#include "tst_Threads.moc"
