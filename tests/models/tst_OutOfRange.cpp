#include "models/history/historyfile.h"
#include "models/history/pointcodec.h"
#include "models/remote/protocol.h"
#include "tests/support/suite.h"

/// Values that no Queuescope writes, in its files and messages.
class OutOfRangeTest : public QObject
{
    Q_OBJECT

private slots:
    void aHistoryWithThemIsDamaged()
    {
        const QByteArray good = qUncompress(packPoints({{}, {}}));
        QCOMPARE(unpackPoints(qCompress(good)).size(), 2U);
        QVERIFY_THROWS_EXCEPTION(DamagedHistory,
                                 unpackPoints(qCompress(QByteArray(good).replace(4, 16, QByteArray(16, 0x7f)))));
        QVERIFY_THROWS_EXCEPTION(DamagedHistory, unpackPoints(qCompress(good.chopped(1) + '\x09')));
        PointsBySeries points;
        QVERIFY_THROWS_EXCEPTION(DamagedHistory, unpackPoll(qCompress(good), points));
    }

    void aMessageWithThemIsRefused()
    {
        for (const char* request : {R"({"kind": 1e300})", R"({"kind": 4294967296})"})
            QVERIFY_THROWS_EXCEPTION(Error, decodeMessage<SourceCommand>(request));
        QVERIFY_THROWS_EXCEPTION(Error, decodeMessage<PastState>(R"({"journal": {"quality": 0, "reason": ""}})"));
        QCOMPARE(decodeMessage<SourceList>(R"({"now": 1e300})").now, Instant(longestSpan));
    }
};

QS_SUITE(OutOfRangeTest)
#include "tst_OutOfRange.moc"
