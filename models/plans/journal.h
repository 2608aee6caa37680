#pragma once

#include "models/figures/queuestats.h"
#include "models/plans/plan.h"

namespace qs {

struct JournalEntry {
    /// Ties the line written before a run to the one written after it.
    QString run;
    Instant at;
    /// ServerInfo::identity.
    QString database;
    QString action;
    bool undo = false;
    QString summary;
    QStringList tables;
    std::vector<Step> steps;
    std::vector<Step> undoSteps;
    bool undoable = false;
    Result result;
    /// Of an operation on jobs: the queue of its filter.
    QString queue;

    /// Whether it acted on jobs, or paused or resumed them, and not on a table or the server.
    bool isAboutJobs() const;
    /// Whether it was about that queue, its whole table or the whole server.
    bool reaches(const QueueId& id) const;
};

/// Every action run from this account, as lines of JSON that are only ever appended.
class Journal
{
public:
    static constexpr int format = 1;

    /// In the user's data directory.
    Journal();
    /// The entries that clients have sent to this account's `serve`. No undo is ever planned from it.
    static Journal shared();

    /// Throws an Error if it cannot be written.
    void append(const JournalEntry& entry) const;
    /// One database's runs, oldest first. A run that was killed stays Started.
    /// Throws an Error if it cannot be read, is damaged, or a newer Queuescope wrote it.
    std::vector<JournalEntry> read(const QString& database) const;
    /// Differs once the file or its permissions have changed.
    QString stamp() const;

private:
    QString m_path;
};

/// Refuses a plan that promises an undo while the journal cannot be read. Any other gets a note, so that a damaged
/// file does not keep anyone from ending a session in an emergency.
void checkJournal(Plan& plan);

} // namespace qs
