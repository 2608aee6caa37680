#pragma once

#include "models/figures/jobs.h"

#include <QMap>
#include <QStringList>

#include <memory>
#include <vector>

namespace qs {

/// "KIND" for every target that it applies to, or "KIND:TARGET".
struct ActionId {
    QString kind;
    QString target;

    static ActionId parse(const QString& text) { return {text.section(':', 0, 0), text.section(':', 1)}; }
    QString toString() const { return target.isEmpty() ? kind : kind + ':' + target; }
};

/// Whether an operation on jobs saves their rows for an undo.
enum class Saving { Required, WherePossible, Off };

struct ActionRequest {
    ActionId id;
    bool undo = false;
    QMap<QString, QString> settings;
    /// Of an operation on jobs: which of them. Without it, all of the target's that it applies to.
    std::optional<JobFilter> jobs;
    /// Of an undo of one: the journal's run to take back. Without it, the latest with that filter.
    QString run;
    Saving saving = Saving::Required;
    /// To delete or cancel with no filter.
    bool mayTakeEveryJob = false;
    /// The user knows that those jobs have not run.
    bool restoresUnsettled = false;
    /// Of a retry, a run-now or a clone: what to change in each payload.
    std::vector<FieldEdit> edits;
};

struct Check {
    enum Result { Passed, Note, Refused };
    Result result = Passed;
    QString text;
};

/// How a step takes its turn in a library's own list of background work.
struct Claim {
    /// Gives `state`: 'mine', 'done' or 'wait'.
    QString take;
    QString complete;
    /// Takes the error as $1.
    QString fail;
    /// The command is the application's, so it runs as the table's owner.
    QString role;
};

struct Step {
    enum Mode {
        /// One statement whose locks hold no worker up, so it may wait for them.
        Patient,
        /// One transaction whose locks would, so it gives up quickly and tries again.
        Brief,
    };

    QString title;
    QString sql;
    Mode mode = Patient;
    /// The server already shows it done.
    bool done = false;
    /// An index that it builds. A failed build leaves it INVALID, so that is dropped before and after.
    QString builds;
    /// A condition that must hold just before it runs, and what to say if it does not.
    QString guard;
    QString guardFailure;
    /// A condition to wait for afterwards.
    QString awaits;
    Claim claim;
    /// An index that it rebuilds, whose INVALID copies are dropped likewise.
    QString rebuilds;
    /// Of an undo step: the queue table, or the role, that it belongs to. Empty in older lines of the journal.
    QString table;
};

/// One thing, before and after.
struct Measurement {
    QString what;
    QString before;
    QString after;
    /// For scripts, where it is a figure: seconds, bytes or a count.
    std::optional<double> beforeValue;
    std::optional<double> afterValue;
    /// What to make of it, where it got worse.
    QString remark;
};

/// What became of the jobs of an operation, or of its undo.
struct JobTally {
    qint64 changed = 0;
    /// These were skipped: a worker holds them, they are no longer as they were, or they would break a key.
    qint64 held = 0;
    qint64 movedOn = 0;
    qint64 conflicting = 0;
    /// Among the changed: restored under a new id.
    qint64 renumbered = 0;

    qint64 total() const { return changed + held + movedOn + conflicting; }
    JobTally& operator+=(const JobTally& more)
    {
        return *this = {changed + more.changed, held + more.held, movedOn + more.movedOn,
                        conflicting + more.conflicting, renumbered + more.renumbered};
    }
};

class JobSelection;

enum class Reversal { Undoable, Harmless, Irreversible };

/// What an action will do, as data. It is made from the server's state, so anyone can resume one.
struct Plan {
    ActionRequest request;
    QString summary;
    QString database;
    std::vector<Check> checks;
    std::vector<Step> steps;
    QString locks;
    Seconds expectedTime = 100ms;
    qint64 diskBytes = 0;
    Reversal reversal = Reversal::Harmless;
    /// For the journal, where the server will no longer show what was there before.
    std::vector<Step> undoSteps;
    /// The queue tables and sessions that the proof measures.
    QStringList tables;
    std::vector<int> sessions;
    /// The values that it will change.
    std::vector<Measurement> preview;
    /// What only the user can do afterwards.
    QStringList leftToYou;
    /// Of an operation on jobs: how many it would change, and those that matched when it was previewed.
    std::optional<qint64> jobs;
    std::shared_ptr<JobSelection> selection;
    /// It deletes or cancels with no filter.
    bool takesEveryJob = false;
    /// Of an undo: the jobs of a commit whose outcome the server cannot show.
    std::vector<JobRef> unsettled;
    /// The journal's id of the run, once it has begun.
    QString run;
    /// The ids of the actions to offer once it is done.
    QStringList followUps;
    /// More for the proof to measure: an expression in SQL for each label.
    QMap<QString, QString> probes;
    /// Of a request that names none. When it is planned again for its run, it keeps to these.
    std::optional<QStringList> targets;

    void pass(const QString& text) { note(Check::Passed, text); }
    void warn(const QString& text) { note(Check::Note, text); }
    void refuse(const QString& text) { note(Check::Refused, text); }
    /// Empty if nothing stands in the way.
    QString refusal() const;
    std::vector<Step> pendingSteps() const;
    bool canRun() const { return refusal().isEmpty() && !pendingSteps().empty(); }

private:
    void note(Check::Result result, const QString& text);
};

struct Result {
    enum Status { Started, Done, NothingToDo, Refused, Failed, Cancelled };
    Status status = Started;
    QString message;
    std::vector<Measurement> proof;
    Seconds took{};
    QStringList leftToYou;
    std::optional<JobTally> jobs;
    QStringList followUps;
    /// The journal's id of it, if it began.
    QString run;
};

QString statusName(Result::Status status);

} // namespace qs
