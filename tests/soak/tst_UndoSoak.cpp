#include "tests/support/suite.h"
#include "tests/support/undomodel.h"

class UndoSoakTest : public QObject
{
    Q_OBJECT

private slots:
    void noJobIsLostOrRunTwice_data()
    {
        QTest::addColumn<int>("firstSeed");
        QTest::newRow("postgres") << 1;
        QTest::newRow("mysql") << 2;
        QTest::newRow("sqlite") << 3;
    }

    void noJobIsLostOrRunTwice()
    {
        QFETCH(int, firstSeed);
        AnyStore store(QTest::currentDataTag());
        UndoModelTotals totals;
        int seeds = 0;
        for (int seed = firstSeed; seed <= 500; seed += 3, ++seeds)
            playUndoModel(store, seed, totals);
        qInfo("%d seeds, %d jobs, %d commands: %d killed, %d failed; %d jobs left unsettled", seeds, totals.jobs,
              totals.commands, totals.killed, totals.failed, totals.unsettled);
        QVERIFY(totals.killed > 0 && totals.failed > 0);
    }
};

QS_SUITE(UndoSoakTest)
#include "tst_UndoSoak.moc"
