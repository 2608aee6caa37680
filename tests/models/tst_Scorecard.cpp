#include "tests/scorecard/score.h"
#include "tests/support/suite.h"

/// The scorecard, from the samples that its live run recorded.
class ScorecardTest : public QObject
{
    Q_OBJECT

    std::vector<ScoreCase> m_cases;
    Score m_score;

private slots:
    void initTestCase() { m_cases = selectedCases(); }

    void isJudgedAsMarked_data()
    {
        QTest::addColumn<size_t>("place");
        for (size_t i = 0; i < m_cases.size(); ++i)
            QTest::newRow(qUtf8Printable(m_cases[i].id())) << i;
    }

    void isJudgedAsMarked()
    {
        QFETCH(size_t, place);
        const QString amiss = m_score.add(m_cases[place], replay(loadRecording(m_cases[place].id())));
        QVERIFY2(amiss.isEmpty(), qUtf8Printable(amiss));
    }

    void cleanupTestCase() { QTextStream(stdout) << '\n' << m_score.text() << Qt::endl; }
};

QS_SUITE(ScorecardTest)
#include "tst_Scorecard.moc"
