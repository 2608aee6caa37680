#include "tests/scorecard/score.h"

#include <QRegularExpression>

namespace qs::test {

namespace {

QString gradeName(Grade grade)
{
    static const QStringList names{"right",         "wrong \"All is well\"", "wrong cause",
                                   "false warning", "wrong words",           "in doubt"};
    return names[static_cast<int>(grade)];
}

bool hasRightWords(const Expectation& expected, const QString& lead, const QString& everything)
{
    const auto foundIn = [](const QString& text) {
        return [&text](const QString& pattern) {
            return text.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
        };
    };
    return std::ranges::all_of(expected.says, foundIn(lead)) &&
           std::ranges::all_of(expected.saysSomewhere, foundIn(everything)) &&
           std::ranges::none_of(expected.neverSays, foundIn(everything));
}

} // namespace

Grade gradeOf(const ScoreCase& scoreCase, const Diagnosis& diagnosis)
{
    const Expectation& expected = scoreCase.expected;
    const Verdict& verdict = diagnosis.verdict;
    const QString everything = verdict.headline + '\n' + verdict.detail + '\n' + diagnosis.alertText();
    if (!scoreCase.isIncident()) {
        const auto warned = [](const Alert& alert) { return alert.peak > Severity::Info; };
        if (std::ranges::any_of(diagnosis.alerts, warned))
            return Grade::FalseWarning;
        if (verdict.health == Health::Unknown)
            return Grade::InDoubt;
        return hasRightWords(expected, everything, everything) ? Grade::Right : Grade::WrongWords;
    }

    const Alert* root = diagnosis.root();
    // Notes have no order among themselves, so where a note is enough any of them may be the one.
    if (root && expected.noteIsEnough && !root->finding.matters()) {
        for (const Alert& alert : diagnosis.alerts) {
            if (alert.isOpen() && expected.roots.contains(alert.rule) &&
                hasRightWords(expected, wordsOf(alert.finding), everything))
                return Grade::Right;
        }
    }
    if (verdict.health == Health::Healthy)
        return Grade::WrongAllIsWell;
    if (!root || !root->finding.matters())
        return Grade::InDoubt;
    if (!expected.roots.contains(root->rule))
        return Grade::WrongCause;
    return hasRightWords(expected, wordsOf(root->finding), everything) ? Grade::Right : Grade::WrongWords;
}

QString Score::add(const ScoreCase& scoreCase, const Diagnosis& diagnosis)
{
    const Grade grade = gradeOf(scoreCase, diagnosis);
    for (Tally* tally : {&m_rows[scoreCase.group + (scoreCase.isLarge ? ", 2 M rows" : ", small")], &m_total}) {
        ++(scoreCase.isIncident() ? tally->incidents : tally->healthy);
        (scoreCase.isIncident() ? tally->rootFirst : tally->quiet) += grade == Grade::Right ? 1 : 0;
        ++tally->grades[grade];
    }
    if (grade == Grade::Right)
        return scoreCase.knownMiss.isEmpty() ? QString() : "it is right now: take its [miss] mark off";

    m_misses << say("%1: %2. %3", scoreCase.id(), gradeName(grade), scoreCase.knownMiss).trimmed();
    if (!scoreCase.knownMiss.isEmpty())
        return {};
    return say("%1: %2 | %3\n%4", gradeName(grade), diagnosis.verdict.headline, diagnosis.verdict.detail,
               diagnosis.alertText());
}

QString Score::text() const
{
    const auto line = [](const QStringList& cells) {
        QString text = cells.front().leftJustified(22);
        for (const QString& cell : cells.mid(1))
            text += cell.rightJustified(21);
        return text + '\n';
    };
    const auto row = [&](const QString& name, const Tally& tally) {
        return line({name, say("%1 of %2", tally.rootFirst, tally.incidents),
                     QString::number(tally.grades.value(Grade::WrongAllIsWell)),
                     say("%1 of %2", tally.quiet, tally.healthy),
                     QString::number(tally.grades.value(Grade::FalseWarning))});
    };
    QString text = line({"", "root cause first", "wrong \"All is well\"", "healthy and quiet", "false warnings"});
    for (auto each = m_rows.begin(); each != m_rows.end(); ++each)
        text += row(each.key(), each.value());
    text += row("all", m_total);
    return m_misses.isEmpty() ? text : text + "\nMisses:\n" + m_misses.join('\n') + '\n';
}

} // namespace qs::test
