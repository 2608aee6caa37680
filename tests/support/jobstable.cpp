#include "tests/support/jobstable.h"

#include "tests/support/layouts.h"

namespace qs::test {

JobsTable::JobsTable(const QString& layout, const QStringList& serverOptions)
    : system(layout.section('-', 0, 0)), store(layout.section('-', 1), serverOptions)
{
    store.runScript(readFile(sourcePath(say("tests/layouts/%1.sql", layout))));
}

QString JobsTable::time(Seconds shift) const
{
    if (store.kind() == u"mysql")
        return railsTime(store, shift);
    return say(isOban() ? "strftime('%Y-%m-%dT%H:%M:%f000Z', 'now', '%1 seconds')"
                        : "strftime('%Y-%m-%d %H:%M:%f', 'now', '%1 seconds')",
               qRound(shift.count()));
}

void JobsTable::add(int jobs, const QString& state, Seconds due, QMap<QString, QString> more)
{
    more.insert({{"queue", "'emails'"},
                 {"state", '\'' + state + '\''},
                 {isOban() ? "worker" : "kind", "'Letter'"},
                 {"args", R"('{"to":"ada@example.com"}')"},
                 {"scheduled_at", time(due)},
                 {isOban() ? "inserted_at" : "created_at", time(std::min<Seconds>(due, 0s))}});
    store.query(say("INSERT INTO %1 (%2) SELECT %3 FROM %4", isOban() ? "oban_jobs" : "river_job",
                    more.keys().join(", "), more.values().join(", "), numbersUpTo(jobs)));
}

void JobsTable::addFinished(int jobs, Seconds due, Seconds started, Seconds ended, QMap<QString, QString> more)
{
    more.insert({{"attempted_at", time(started)}, {isOban() ? "completed_at" : "finalized_at", time(ended)}});
    add(jobs, "completed", due, more);
}

} // namespace qs::test
