#include "tests/scorecard/lanes.h"
#include "tests/scorecard/liverun.h"
#include "tests/scorecard/score.h"
#include "tests/support/suite.h"

/// The scorecard on real servers. With QUEUESCOPE_SCORECARD_RECORD set, it saves its samples for the quick suite.
class LiveScorecardTest : public QObject
{
    Q_OBJECT

    struct Staged {
        LiveRun run;
        QString error;
    };

    /// Cases mostly wait, so several run at once.
    static constexpr int laneCount = 8;

    std::vector<ScoreCase> m_cases;
    std::vector<Staged> m_staged;
    Score m_score;

private slots:
    void initTestCase()
    {
        m_cases = selectedCases();
        m_staged.resize(m_cases.size());
        const Clusters clusters(m_cases);
        inLanes(laneCount, std::ssize(m_cases), [&](const NextItem& next) {
            PgServer server(scorecardServer());
            while (const auto item = next()) {
                try {
                    m_staged[*item].run = runLive(m_cases[*item], clusters, server);
                } catch (const Error& error) {
                    m_staged[*item].error = error.message();
                }
            }
        });
    }

    void isJudgedAsMarked_data()
    {
        QTest::addColumn<size_t>("place");
        for (size_t i = 0; i < m_cases.size(); ++i)
            QTest::newRow(qUtf8Printable(m_cases[i].id())) << i;
    }

    void isJudgedAsMarked()
    {
        QFETCH(size_t, place);
        const auto& [run, error] = m_staged[place];
        QVERIFY2(error.isEmpty(), qUtf8Printable("not staged: " + error));
        if (qEnvironmentVariableIsSet("QUEUESCOPE_SCORECARD_RECORD"))
            saveRecording(m_cases[place].id(), run.recording);
        const QString amiss = m_score.add(m_cases[place], run.diagnosis);
        // A marked case may come right by luck here. The recordings decide whether its mark is stale.
        QVERIFY2(amiss.isEmpty() || !m_cases[place].knownMiss.isEmpty(), qUtf8Printable(amiss));

        const QString replayed = replay(decodeRecording(encodeRecording(run.recording))).alertText();
        QVERIFY2(replayed == run.diagnosis.alertText(),
                 qUtf8Printable(say("is a field missing from samplefields.h? Live:\n%1Replayed:\n%2",
                                    run.diagnosis.alertText(), replayed)));
    }

    void cleanupTestCase() { QTextStream(stdout) << '\n' << m_score.text() << Qt::endl; }
};

QS_SUITE(LiveScorecardTest)
#include "tst_LiveScorecard.moc"
