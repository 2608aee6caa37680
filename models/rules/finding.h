#pragma once

#include "models/figures/observation.h"
#include "models/figures/sample.h"

#include <QJsonValue>
#include <QSet>
#include <QStringList>

namespace qs {

enum class Severity { Info, Warning, Critical };

/// From best to worst.
enum class Health { Healthy, Info, Unknown, Warning, Critical };

QString severityName(Severity severity);
Severity severityNamed(const QString& name);

/// What an alert is about. It reaches one queue, a table's queues, or with neither the whole server.
struct Subject {
    QString name;
    QString table;
    std::optional<QueueId> queue;

    static Subject of(const QueueId& id) { return {id.name, id.table, id}; }
    static Subject of(const TableStats& table) { return {table.name, table.name}; }

    bool reaches(const QueueId& id) const { return queue ? *queue == id : table.isEmpty() || table == id.table; }
    bool operator==(const Subject&) const = default;
};

inline size_t qHash(const Subject& subject, size_t seed = 0)
{
    return qHashMulti(seed, subject.name, subject.table);
}

/// One piece of evidence, for scripts and for people.
struct Fact {
    Fact() = default;
    Fact(QString name, const QString& value);
    Fact(QString name, qint64 value);
    Fact(QString name, int value);
    Fact(QString name, double value);
    /// Its key gains "_seconds".
    Fact(const QString& name, Seconds value);
    Fact(QString name, const QStringList& values);
    template <typename T>
    Fact(const QString& name, const Reading<T>& reading) : Fact(name, reading.isKnown() ? reading.value() : T{})
    {
        qualify(reading.quality(), reading.reason());
    }

    /// The key as words.
    QString label() const;

    QString key;
    QJsonValue json;
    QString text;

private:
    void qualify(Quality quality, const QString& reason);
};

struct Finding {
    Subject subject;
    Severity severity = Severity::Warning;
    /// What is wrong, as a clause that can stand alone or follow a colon.
    QString summary;
    QString cause;
    QString nextStep;
    std::vector<Fact> evidence;
    /// Shows the evidence in psql.
    QString sql;
    /// The ids of its fixes, in the order to apply them.
    QStringList actions;
    /// The tables that it touches, where its subject is not one.
    QStringList tables;
    /// The queues that it is shown to hold up. It is blamed for no other backlog.
    std::vector<QueueId> delays;
    /// It knows no cause of its own. It takes its next step from the alert that explains it, or says that none does.
    bool lacksCause = false;
    /// How bad it is, in any unit of the rule's own. Its alert remembers the finding that had the most.
    double size = 0;
    /// The failures that it is about, which came before its alert opened.
    double failedJobs = 0;
    Explanation explanation;

    /// A note matters too, once it is shown to hold a queue up.
    bool matters() const { return severity > Severity::Info || !delays.empty(); }
    void addSession(const Session& session);
    void addJob(const NamedJob& job);
    void addFetch(const FetchCost& fetch);
};

/// A rule's judgement of one poll. A subject in neither list is clear.
struct Outcome {
    std::vector<Finding> firing;
    /// Subjects that could not be judged; their alerts stay as they are.
    std::vector<Subject> unknown;
    bool allUnknown = false;
    /// Signs of trouble that a missing figure keeps it from confirming.
    std::vector<BlindSpot> blindSpots;
    /// For the list of checks: why subjects are unknown, and why the rule has nothing to judge in this source.
    QString whyUnknown;
    QString whyNotApplicable;
    /// What is unknown may well be trouble, so the verdict says so even for a minor check.
    bool isSuspect = false;
    /// Those that would not be firing by the full hold times.
    QSet<Subject> provisional;
};

} // namespace qs
