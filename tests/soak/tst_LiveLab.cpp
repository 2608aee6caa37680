#include "models/threads/failures.h"
#include "tests/lab/labrun.h"
#include "tests/support/suite.h"

#include <QMutex>
#include <QThreadPool>

/// Runs the fault lab and records it. The suite Lab grades the recordings.
class LiveLabTest : public QObject
{
    Q_OBJECT

private slots:
    void eachCaseIsRecorded()
    {
        QMutex mutex;
        QStringList failures;
        QThreadPool lanes;
        lanes.setMaxThreadCount(qEnvironmentVariable("QUEUESCOPE_LAB_LANES", "8").toInt());
        for (const LabCase& each : selectedLabCases()) {
            lanes.start([&, each] {
                if (const auto failure = failureOf([&] { saveRecording(each.recordingName(), runInLab(each)); })) {
                    const QMutexLocker lock(&mutex);
                    failures << each.name + ": " + *failure;
                }
            });
            // Servers that all start at once would starve each other.
            QTest::qWait(3000);
        }
        lanes.waitForDone();
        QCOMPARE(failures.join('\n'), "");
    }
};

QS_SUITE(LiveLabTest)
#include "tst_LiveLab.moc"
