#include "models/alerts/registry.h"
#include "models/figures/format.h"
#include "models/monitor/redaction.h"
#include "models/notices/incidenttracker.h"
#include "tests/lab/labcase.h"
#include "tests/scorecard/recording.h"
#include "tests/scorecard/replay.h"
#include "tests/support/suite.h"
#include "tests/support/watch.h"

/// Grades the fault lab, from the samples that its live run recorded.
class LabTest : public QObject
{
    Q_OBJECT

    struct Watched {
        Diagnosis diagnosis;
        /// Every warning that was not provisional, or still stood at the end.
        QStringList warnings;
        std::optional<Seconds> firstNoticeAt;
        int incidents = 0;
    };

    struct Tally {
        int faults = 0;
        int named = 0;
        int calledWell = 0;
        int healthy = 0;
        int falseWarnings = 0;
    };

    static Watched watch(const Recording& recording)
    {
        History history(recording.interval * 2 + 4s);
        history.describe(recording.sql);
        AlertBook book(defaultRuleBook(), {.interval = recording.interval});
        IncidentTracker tracker;
        Watched watched;
        QSet<QString> announced;
        for (const Sample& sample : recording.samples) {
            history.add(sample);
            book.update(history);
            tracker.track({"lab", "lab", troublesOf(book.alerts(), {}), sample.at}, NoticeSettings().wait);
            for (const TrackedIncident& incident : tracker.incidents) {
                if (incident.announced != NoticeStage::Nothing)
                    announced << incident.id;
            }
            if (!announced.isEmpty() && !watched.firstNoticeAt)
                watched.firstNoticeAt = sample.at - recording.samples.front().at;
        }
        watched.diagnosis = {verdictOf(history.latest(), book), book.alerts()};
        for (const Alert& alert : book.alerts()) {
            if (alert.peak > Severity::Info)
                watched.warnings << alert.rule;
        }
        watched.incidents = static_cast<int>(announced.size());
        return watched;
    }

    static bool namesCulprit(const LabCase& labCase, const Diagnosis& diagnosis)
    {
        const Alert* root = diagnosis.root();
        if (!root || !root->finding.matters())
            return false;
        QString words = root->finding.summary + ' ' + root->finding.cause;
        for (const Fact& fact : root->finding.evidence)
            words += ' ' + fact.text;
        return std::ranges::all_of(labCase.says, [&](const QString& pattern) {
            return words.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
        });
    }

    std::vector<LabCase> m_cases = selectedLabCases();
    /// The tuned cases, and those held out.
    std::array<Tally, 2> m_tallies;
    std::vector<Seconds> m_noticeDelays;

private slots:
    void isJudgedAsMarked_data()
    {
        QTest::addColumn<size_t>("place");
        for (size_t i = 0; i < m_cases.size(); ++i)
            QTest::newRow(qUtf8Printable(m_cases[i].name)) << i;
    }

    void isJudgedAsMarked()
    {
        QFETCH(size_t, place);
        const LabCase& each = m_cases[place];
        Recording recording = loadRecording(each.recordingName());
        const Watched watched = watch(recording);
        const Verdict& verdict = watched.diagnosis.verdict;
        const bool isFault = !each.says.isEmpty();
        const bool isRight = isFault ? namesCulprit(each, watched.diagnosis) : watched.warnings.isEmpty();
        Tally& tally = m_tallies.at(each.isHeldOut ? 1 : 0);
        ++(isFault ? tally.faults : tally.healthy);
        tally.named += isFault && isRight ? 1 : 0;
        tally.calledWell += isFault && verdict.health == Health::Healthy ? 1 : 0;
        tally.falseWarnings += isFault || isRight ? 0 : 1;
        if (isFault && !each.isCold)
            m_noticeDelays.push_back(watched.firstNoticeAt.value_or(1h) - LabCase::healthyFor - each.steps.front().at);
        if (qEnvironmentVariableIsSet("QUEUESCOPE_LAB_CASES"))
            qInfo("%d incident(s), first notice at %.0f s. %s", watched.incidents,
                  watched.firstNoticeAt.value_or(0s).count(), qUtf8Printable(verdict.headline));
        QVERIFY2(isRight == each.knownMiss.isEmpty(),
                 qUtf8Printable(verdict.headline + '\n' + watched.diagnosis.alertText()));

        // The wall says less, but not that all is well.
        std::ranges::transform(recording.samples, recording.samples.begin(), publicPartOf);
        const Diagnosis onWall = watch(recording).diagnosis;
        QCOMPARE(onWall.verdict.health == Health::Healthy, verdict.health == Health::Healthy);
        for (const char* hidden : {"daily_totals", "ETIMEDOUT", "127.0.0.1", "t77"})
            QVERIFY2(!onWall.alertText().contains(hidden), qUtf8Printable(onWall.alertText()));
    }

    void cleanupTestCase()
    {
        QTextStream out(stdout);
        for (size_t i = 0; i < m_tallies.size(); ++i) {
            const Tally& tally = m_tallies.at(i);
            out << say("%1: the culprit first in %2 of %3, \"All is well\" in %4; false warnings in %5 of %6\n",
                       i == 0 ? "tuned" : "held out", tally.named, tally.faults, tally.calledWell, tally.falseWarnings,
                       tally.healthy);
        }
        std::ranges::sort(m_noticeDelays);
        if (!m_noticeDelays.empty())
            out << "median from fault to first notice: " << formatDuration(m_noticeDelays[m_noticeDelays.size() / 2])
                << Qt::endl;
    }
};

QS_SUITE(LabTest)
#include "tst_Lab.moc"
