#include "models/alerts/verdict.h"

#include "models/alerts/doubts.h"

#include <span>

namespace qs {

Health healthOf(Severity severity)
{
    return severity == Severity::Critical  ? Health::Critical
           : severity == Severity::Warning ? Health::Warning
                                           : Health::Info;
}

QString healthName(Health health)
{
    static const QStringList names{"healthy", "info", "unknown", "warning", "critical"};
    return names[static_cast<int>(health)];
}

QString asSentence(const QString& summary, const Subject& subject)
{
    if (subject.queue && summary.startsWith(subject.name + ' '))
        return "Queue " + summary;
    const QString word = summary.section(' ', 0, 0);
    if (!subject.table.isEmpty() && word == subject.table)
        return "Table " + summary;
    // Any other first word may be the name of a schedule, a partition or a program.
    static const QStringList ownWords =
        QString("a about all an at cannot each every unfinished index job jobs no nothing one only replay "
                "replication rows the this vacuum work")
            .split(' ');
    const bool isPlain = word != subject.name && ownWords.contains(word);
    return isPlain ? summary.left(1).toUpper() + summary.mid(1) : summary;
}

QString whyBlind(const Sample& sample)
{
    if (!sample.isConnected())
        return "cannot connect: " + sample.connectionError;
    if (!sample.discovered)
        return "cannot look for queues: " + (sample.blindSpots.empty() ? QString() : sample.blindSpots.back().why);
    if (sample.tables.empty()) {
        QString text = say("no queue found in database \"%1\"", sample.server.valueOr({}).database);
        for (const BlindSpot& spot : sample.blindSpots) {
            if (spot.what.startsWith("system "))
                return say("%1: %2 (%3)", text, spot.why, spot.what);
        }
        return text + "; " + sample.store.noQueueHint;
    }
    for (const TableStats& table : sample.tables) {
        if (!table.error.isEmpty())
            return say("cannot read %1: %2", table.name, table.error);
    }
    for (const QueueStats& queue : sample.queues) {
        if (!queue.ready.isKnown())
            return say("cannot count %1: %2", queue.id.name, queue.ready.reason());
    }
    return {};
}

static Verdict verdictWithoutAlerts(const Sample& sample, const std::vector<CheckResult>& checks)
{
    QStringList rules;
    QStringList reasons;
    for (const CheckResult& check : checks) {
        if (check.isImportant && check.state == CheckResult::Unknown) {
            rules << check.rule;
            reasons << say("%1 is unknown. %2", check.rule, check.why);
        }
    }
    const QString queues = formatCount(std::ssize(sample.queues), "queue");
    if (rules.isEmpty())
        return {Health::Healthy, say("All is well: %1, no warning", queues)};
    return {Health::Info, say("No warning for %1, but not everything could be checked: %2", queues, rules.join(", ")),
            reasons.join(' ')};
}

/// Failed jobs stay until someone deals with them, long after their alert has closed.
static QString noteFailedJobs(const Sample& sample, const AlertBook& book, Verdict& verdict)
{
    constexpr qint64 many = 100;
    const QueueStats* most = nullptr;
    qint64 inMost = 0;
    qint64 failed = 0;
    qint64 known = 0;
    Quality quality = Quality::Exact;
    for (const QueueStats& queue : sample.queues) {
        const qint64 all = queue.failed.isKnown() ? queue.failed.value() : 0;
        const qint64 own = std::max<qint64>(all - book.knownFailuresOf(queue.id), 0);
        known += all - own;
        if (own == 0)
            continue;
        failed += own;
        quality = std::max(quality, queue.failed.quality());
        most = own > inMost ? &queue : most;
        inMost = std::max(inMost, own);
    }
    if (!most)
        return {};
    const QString note = say("%1 failed and not been retried%2 %3%4",
                             withQuality(quality, formatCount(failed, "job")) + (failed == 1 ? " has" : " have"),
                             inMost == failed ? " in" : ", most in", sample.labelOf(most->id),
                             known > 0 ? say(", beside %1 accepted as known", formatCount(known)) : "");
    verdict.subject = Subject::of(most->id);
    if (failed < many || verdict.health != Health::Healthy)
        return note + '.';
    verdict.health = Health::Info;
    verdict.headline = "No warning now, but " + note;
    verdict.queue = most->id;
    return "Look at their errors, and then retry them, delete them or accept them as known.";
}

/// A burst can weaken a figure for a while, and many tables take time to be read. A missing grant stays.
static bool doubtMayPass(const Sample& sample, const AlertBook& book)
{
    const auto needsGrant = [](const BlindSpot& spot) { return !spot.grant.isEmpty(); };
    return book.doubtedFor() < 2min && std::ranges::none_of(book.doubts(), needsGrant) &&
           (whyBlind(sample).isEmpty() || awaitsFirstReading(sample));
}

Verdict verdictOf(const Sample& sample, const AlertBook& book)
{
    std::vector<const Alert*> loud;
    qint64 notes = 0;
    for (const Alert& alert : book.alerts()) {
        if (alert.isOpen() && alert.finding.matters())
            loud.push_back(&alert);
        else if (alert.isOpen())
            ++notes;
    }

    Verdict verdict;
    QStringList details;
    const std::vector<BlindSpot>& doubts = book.doubts();
    QString blind = whyBlind(sample);
    const bool doubtLeads = blind.isEmpty() && !doubts.empty();
    if (doubtLeads)
        blind = say("cannot see %1: %2", doubts.front().what, doubts.front().why);
    size_t inHeadline = 0;
    if (!loud.empty() && (blind.isEmpty() || !loud.front()->unconfirmed)) {
        const Finding& root = loud.front()->finding;
        verdict = {.health = blind.isEmpty() ? Health::Info : Health::Unknown,
                   .headline = root.summary + (loud.front()->isClearing ? " (this has just ended)" : ""),
                   .action = root.actions.value(0),
                   .alertId = loud.front()->id(),
                   .subject = root.subject,
                   .queue = root.delays.empty() ? root.subject.queue : root.delays.front()};
        QStringList symptoms;
        qint64 otherRoots = 0;
        for (const Alert* alert : loud) {
            verdict.health = std::max(verdict.health, healthOf(alert->finding.severity));
            if (alert->causes.empty() && alert != loud.front())
                ++otherRoots;
            // One that is clearing still has the figures of its last poll.
            else if (otherRoots == 0 && !alert->causes.empty() && !alert->isClearing)
                symptoms << alert->finding.summary;
        }
        if (!symptoms.isEmpty())
            details << "So " + symptoms.mid(0, 3).join("; ") + '.';
        if (const auto& former = loud.front()->lastCauses; root.lacksCause)
            details << (former.empty() ? "The cause was not found."
                                       : say("Its cause, %1, has ended.", former.front().rule));
        details << root.nextStep << loud.front()->coincidence();
        if (otherRoots > 0)
            details << formatCount(otherRoots, "other problem") + " under Incidents.";
    } else if (!blind.isEmpty()) {
        verdict = {Health::Unknown, blind};
        inHeadline = doubtLeads ? 1 : 0;
        details << (doubtLeads ? doubts.front().grant : QString());
    } else {
        verdict = verdictWithoutAlerts(sample, book.checks());
        details << verdict.detail << noteFailedJobs(sample, book, verdict);
    }
    verdict.checks = book.checks();
    if (notes > 0)
        details << formatCount(notes, "note") + " under Incidents.";
    if (!sample.isConnected())
        details << "Trying again at every poll.";
    verdict.isInDoubt = !blind.isEmpty();
    verdict.mayPass = verdict.isInDoubt && doubtMayPass(sample, book);
    for (const auto* spots : {&doubts, &book.blindSpots()})
        verdict.blindSpots.insert(verdict.blindSpots.end(), spots->begin(), spots->end());
    int named = 0;
    for (const BlindSpot& spot : std::span(verdict.blindSpots).subspan(inHeadline)) {
        if (!spot.isMinor && ++named <= 20)
            details << say("Cannot see %1 (%2). %3", spot.what, spot.why, spot.grant).trimmed();
    }
    details.removeAll(QString());
    verdict.detail = details.join(' ');
    return verdict;
}

} // namespace qs
