#include "tests/support/replayedwatch.h"

#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/stores/driver.h"
#include "tests/support/programs.h"
#include "tests/support/watch.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace qs::test {

namespace {

QJsonObject replyAsJson(const Reply& reply)
{
    QJsonArray answers;
    for (const Answer& answer : reply.answers) {
        QJsonArray rows;
        for (const DbRow& row : answer.rows) {
            QJsonArray values;
            for (const QString& value : row.values())
                values << (value.isNull() ? QJsonValue() : QJsonValue(value));
            rows << values;
        }
        QJsonObject json{{"rows", rows}};
        if (!answer.rows.empty())
            json["columns"] = QString::fromUtf8(answer.rows.front().columns().join(','));
        if (answer.error)
            json = {{"error", answer.error->message()}, {"kind", static_cast<int>(answer.error->kind())}};
        answers << json;
    }
    return {{"time", reply.serverTime}, {"answers", answers}};
}

Reply replyFromJson(const QJsonValue& json)
{
    Reply reply{.cost = 200us, .serverTime = json["time"].toDouble(), .at = clockNow() - 5ms};
    for (const auto& item : json["answers"].toArray()) {
        const QJsonValue each = item;
        Answer& answer = reply.answers.emplace_back();
        const auto columns = std::make_shared<const QByteArrayList>(each["columns"].toString().toUtf8().split(','));
        for (const auto& row : each["rows"].toArray()) {
            QByteArrayList values;
            for (const auto& value : row.toArray())
                values << (value.isNull() ? QByteArray() : QByteArray("").append(value.toString().toUtf8()));
            answer.rows.emplace_back(columns, values);
        }
        if (each["error"].isString())
            answer.error.emplace(each["error"].toString(), static_cast<ErrorKind>(each["kind"].toInt()));
    }
    return reply;
}

QString textOfBatch(const Batch& batch)
{
    QStringList parts;
    for (const Statement& statement : batch.statements)
        parts << statement.sql << statement.parameters;
    return parts.join('\n');
}

} // namespace

class ReplayedWatch::SteppedClock : public Clock
{
public:
    Instant now() const override { return m_start + elapsed; }
    Seconds steady() const override { return elapsed; }

    Seconds elapsed{};

private:
    Instant m_start = clockNow();
};

class ReplayedWatch::Session : public StoreSession
{
public:
    Session(QJsonObject& replies, std::unique_ptr<StoreSession> live) : m_replies(replies), m_live(std::move(live)) {}

    std::vector<Reply> run(const std::vector<Batch>& batches) override
    {
        countRoundTrip();
        std::vector<Reply> replies = m_live ? m_live->run(batches) : std::vector<Reply>(batches.size());
        for (size_t i = 0; i < batches.size(); ++i) {
            const QString key = digestOf(textOfBatch(batches[i]));
            if (m_live && !m_replies.contains(key))
                m_replies[key] = replyAsJson(replies[i]);
            if (!m_replies.contains(key))
                throw ConnectionError("a reader has changed; run packaging/test --record. It asked: " +
                                      textOfBatch(batches[i]).left(300));
            replies[i] = replyFromJson(m_replies.value(key));
        }
        return replies;
    }

    void ping() override {}

private:
    QJsonObject& m_replies;
    std::unique_ptr<StoreSession> m_live;
};

ReplayedWatch::ReplayedWatch(const QString& name, const QString& liveUrl)
    : m_path(sourcePath("tests/replies/" + name + ".json")), m_records(!liveUrl.isEmpty()),
      m_file(m_records ? QJsonObject() : QJsonDocument::fromJson(readFile(m_path).toUtf8()).object()),
      m_clock(std::make_shared<SteppedClock>()),
      m_fleet(std::make_unique<Fleet>(configFrom(), WatchStyle{.polls = false, .clock = m_clock}))
{
    // Only the kind of store matters, and a real address would name this machine.
    if (m_records)
        m_file["url"] = liveUrl.section(':', 0, 0) + "://server/0" +
                        QRegularExpression(R"(\?prefix=[^&]*)").match(liveUrl).captured();
    const Place place = parsePlace(m_file["url"].toString());
    m_monitor = &m_fleet->addMonitor({.name = name, .connection = place}, m_fleet->config());
    const auto connect = [this, place, liveUrl] {
        const Driver& driver = driverOf(place);
        auto live = m_records ? driver.connect(parsePlace(liveUrl), {}) : nullptr;
        if (live)
            m_file["version"] = live->peer().version;
        const ReadSetup setup{m_fleet->config().systems, libraryHooks(), {m_file["version"].toInt(), "server"}};
        return Connector::Connection{std::make_unique<Session>(m_replies, std::move(live)),
                                     driver.reader(place, setup)};
    };
    m_poller = std::make_unique<Poller>(Connector{connect}, BudgetShares{0.1, 0.1}, m_clock, std::stop_token());
}

ReplayedWatch::~ReplayedWatch() = default;

void ReplayedWatch::poll()
{
    QJsonArray polls = m_file["polls"].toArray();
    m_replies = polls.at(m_polls++).toObject();
    const Sample sample = m_poller->poll();
    if (!sample.isConnected())
        throw Error(sample.connectionError);
    m_monitor->accept(sample);
    if (m_records) {
        m_file["polls"] = polls << m_replies;
        writeFile(m_path, QJsonDocument(m_file).toJson(QJsonDocument::Compact));
        sleepUnlessStopped({}, 2s);
    }
    m_clock->elapsed += 2s;
}

} // namespace qs::test
