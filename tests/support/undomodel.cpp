#include "tests/support/undomodel.h"

#include "models/figures/format.h"
#include "tests/support/worktable.h"

#include <QRandomGenerator>

namespace qs::test {

namespace {

class UndoModel
{
public:
    UndoModel(AnyStore& store, quint32 seed, UndoModelTotals& totals)
        : m_store(store), m_table(store), m_random(seed), m_totals(totals), m_steps{say("seed %1", seed)}
    {
        if (store.kind() == u"sqlite")
            store.query(seed % 2 == 0 ? "PRAGMA journal_mode = WAL" : "PRAGMA journal_mode = DELETE");
    }

    void play()
    {
        enqueue("a");
        enqueue("b");
        for (int step = 0; step < 8; ++step) {
            if (m_random.bounded(3) == 0)
                enqueue(anyOf({"a", "b"}));
            if (m_random.bounded(3) > 0)
                m_table.startWorkers(std::chrono::milliseconds(m_random.bounded(2, 20)));
            operate();
            m_table.stopWorkers();
            check();
            if (m_random.bounded(4) == 0) {
                m_steps << "drain";
                m_table.drain();
            }
        }
        undoEverything();
    }

private:
    /// What was asked for one job.
    struct Asked {
        QString kind;
        bool toDelete = false;
        bool toRetry = false;
        QSet<QString> ids;
    };

    QString anyOf(const QStringList& choices) { return choices[m_random.bounded(choices.size())]; }

    void enqueue(const QString& kind)
    {
        const int jobs = m_random.bounded(30, 120);
        const int first = m_table.enqueue(kind, jobs);
        for (int token = first; token < first + jobs; ++token)
            m_asked[token] = {kind};
        m_totals.jobs += jobs;
        m_steps << say("enqueue %1 of %2", jobs, kind);
        check();
    }

    QString anyFault()
    {
        const int kind = m_random.bounded(10);
        if (kind < 4)
            return {};
        if (kind == 4)
            return say("disk-full:%1", m_random.bounded(1, 10));
        if (kind < 7 || m_store.kind() == u"sqlite")
            return say("%1:%2", anyOf({"kill-before-sync", "kill-after-sync"}), m_random.bounded(1, 18));
        return say("%1:%2", anyOf({"kill-before-commit", "kill-after-commit", "cut-before-commit", "cut-after-commit"}),
                   m_random.bounded(1, 3));
    }

    void operate()
    {
        const bool undoes = !m_earlier.isEmpty() && m_random.bounded(5) < 2;
        const QString kind = anyOf({"a", "b"});
        const QString operation = anyOf({"--delete", "--delete", "--cancel", "--retry"});
        const QString command = undoes ? anyOf(m_earlier) + " --undo" : say("%1 --kind %2", operation, kind);
        if (!undoes) {
            m_earlier << command;
            for (auto& [token, asked] : m_asked) {
                asked.toDelete = asked.toDelete || (asked.kind == kind && operation == u"--delete");
                asked.toRetry = asked.toRetry || (asked.kind == kind && operation == u"--retry");
            }
        }
        const QString fault = anyFault();
        const QString outcome = m_table.apply(command.split(' '), fault);
        m_steps << say("%1 [%2] %3", command, fault, outcome.trimmed());
        ++m_totals.commands;
        m_totals.killed += outcome == u"killed" ? 1 : 0;
        m_totals.failed += outcome.startsWith("failed") ? 1 : 0;
        require(outcome != u"killed" || fault.startsWith("kill"), "it crashed");
    }

    /// Returns the tokens of the jobs that are gone without having succeeded.
    std::vector<int> check()
    {
        QSet<int> present;
        for (const QStringList& row : m_store.query("SELECT token, id FROM work")) {
            require(!present.contains(row[0].toInt()), "two rows have the token " + row[0]);
            present << row[0].toInt();
            m_asked[row[0].toInt()].ids << row[1];
        }
        std::vector<int> gone;
        for (const auto& [token, asked] : m_asked) {
            const auto found = m_table.runs().find(token);
            const WorkTable::Runs runs = found == m_table.runs().end() ? WorkTable::Runs() : found->second;
            require(runs.failed <= 1 && runs.succeeded + (present.contains(token) ? 1 : 0) <= 1 &&
                        (runs.failed + runs.succeeded <= 1 || asked.toRetry),
                    say("job %1 has run, or will run, more often than was asked", token));
            if (runs.succeeded == 0 && !present.contains(token)) {
                require(asked.toDelete, say("job %1 is lost", token));
                gone.push_back(token);
            }
        }
        return gone;
    }

    void undoEverything()
    {
        QSet<QString> unsettled;
        for (const auto& run : m_table.jobs({"--runs"}).json()["runs"].toArray()) {
            const Finished undo = m_table.jobs({"--undo", "--run", run.toObject()["id"].toString(), "--apply"});
            m_steps << say("undo %1: %2", run.toObject()["summary"].toString(), undo.json()["message"].toString());
            require(undo.code == 0, "the undo failed: " + undo.err);
            for (const auto& job : undo.json()["plan"].toObject()["unsettled"].toArray())
                unsettled << job.toObject()["id"].toString();
        }
        require(unsettled.isEmpty() || m_store.kind() != u"postgres", "PostgreSQL can settle every commit");
        m_table.drain();
        for (const int token : check()) {
            require(m_asked[token].ids.intersects(unsettled), say("job %1 was neither restored nor listed", token));
            ++m_totals.unsettled;
        }
    }

    void require(bool holds, const QString& otherwise) const
    {
        if (!holds)
            throw Error(otherwise + ", after:\n" + m_steps.join('\n'));
    }

    AnyStore& m_store;
    WorkTable m_table;
    QRandomGenerator m_random;
    UndoModelTotals& m_totals;
    QStringList m_steps;
    QStringList m_earlier;
    std::map<int, Asked> m_asked;
};

} // namespace

void playUndoModel(AnyStore& store, quint32 seed, UndoModelTotals& totals)
{
    UndoModel(store, seed, totals).play();
}

} // namespace qs::test
