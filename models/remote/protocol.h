#pragma once

#include "models/alerts/verdict.h"
#include "models/history/archive.h"
#include "models/notices/oncall.h"
#include "models/plans/journal.h"

// What `serve` and its clients send each other. docs/protocol.md describes it.
namespace qs {

constexpr int protocolVersion = 1;
constexpr qsizetype largestRequest = 256 << 10;
/// Of each line in an answer about the history.
constexpr int mostPointsInAnswer = 3000;

struct ListedSource {
    QString id;
    QString name;
    /// Source::key.
    QString location;
    /// Each changes whenever that part of its state does.
    qint64 liveRevision = 0;
    qint64 pastRevision = 0;
};

struct SourceList {
    int protocol = 0;
    /// Changes when `serve` restarts, and its revisions with it.
    QString instance;
    Instant now;
    std::vector<ListedSource> sources;
    /// False from a release up to 0.2, which sends text as it came.
    bool masksSecrets = false;
};

struct QueueStanding {
    QueueId id;
    Health health = Health::Unknown;
    std::optional<WaitTarget> waitTarget;
};

struct LiveState {
    Sample sample;
    bool isLive = false;
    Instant heardAt;
    Instant startedAt;
    Seconds interval{};
    Verdict verdict;
    std::vector<Alert> openAlerts;
    std::vector<QueueStanding> queues;
    OnCallState onCall;
    bool showsServerHealth = false;
    bool keepsHistory = false;
};

/// What changes seldom.
struct PastState {
    std::vector<Alert> closedAlerts;
    Reading<std::vector<JournalEntry>> journal;
    std::vector<Marker> marks;
};

/// Something that a person does about a source.
struct SourceCommand {
    enum Kind { Acknowledge, Silence, Mark, ShareEntry };

    Kind kind = Acknowledge;
    QString by;
    /// Of a silence, as in Silence; a length of zero ends it.
    QString queue;
    QString rule;
    Seconds length{};
    /// Of a marker. With an alert's id it is a note on that.
    QString text;
    QString alert;
    std::optional<JournalEntry> entry;

    /// Throws an Error if it is past a limit.
    void validate() const;
};

/// "USER@HOST".
QString thisUser();

/// For each type above that is sent whole, and for StoredHistory and TimesByKind.
template <typename T>
QByteArray encodeMessage(const T& message);
/// Throws an Error if it is not such a message.
template <typename T>
T decodeMessage(const QByteArray& bytes);

} // namespace qs
