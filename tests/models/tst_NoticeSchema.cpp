#include "models/notices/linkkeys.h"
#include "models/notices/payloads.h"
#include "tests/support/suite.h"

#include <QDateTime>
#include <QJsonDocument>

/// The payloads, against what Slack's Block Kit types and PagerDuty's Events API v2 schema and limits ask for.
class NoticeSchemaTest : public QObject
{
    Q_OBJECT

    QStringList m_faults;
    /// The addresses that the payload offers to click.
    QStringList m_links;

    void expect(bool holds, const QString& what)
    {
        if (!holds)
            m_faults << what;
    }

    QJsonObject expectObject(const QJsonValue& value, const QStringList& required, const QStringList& optional = {})
    {
        const QJsonObject object = value.toObject();
        for (const QString& key : required)
            expect(object.contains(key), key + " is missing");
        for (const QString& key : object.keys())
            expect(required.contains(key) || optional.contains(key), key + " is no field");
        return object;
    }

    /// Counted in bytes, which are never fewer than characters.
    void expectText(const QJsonObject& object, const QString& key, qsizetype most)
    {
        const QString text = object[key].toString();
        expect(!object.contains(key) ||
                   (!text.trimmed().isEmpty() && text.toUtf8().size() <= most && text.isValidUtf16()),
               say("%1 is not a text of 1 to %2 bytes", key, most));
    }

    void checkSlackBlock(const QJsonValue& value)
    {
        const QString type = value["type"].toString();
        if (type == u"header" || type == u"section") {
            const QJsonObject text =
                expectObject(expectObject(value, {"type", "text"}).value("text"), {"type", "text"}, {"emoji"});
            // A section may have markup, where a name could ring a channel.
            expect(text["type"] == "plain_text", "a name is not plain text");
            return expectText(text, "text", type == u"header" ? 150 : 3000);
        }
        expect(type == u"rich_text", type + " is a block that this test does not know");
        for (const auto& section : expectObject(value, {"type", "elements"}).value("elements").toArray()) {
            const QJsonObject line = expectObject(section, {"type", "elements"});
            expect(line["type"] == "rich_text_section", "rich text holds sections");
            for (const auto& element : line["elements"].toArray()) {
                const QJsonObject link = expectObject(element, {"type", "url"}, {"text", "style", "unsafe"});
                expect(link["type"] == "link", "it is no link");
                expectObject(link["style"], {}, {"bold", "italic", "strike", "code"});
                expectText(link, "url", 3000);
                m_links << link["url"].toString();
            }
        }
    }

    void checkSlack(const QJsonObject& message)
    {
        expectObject(message, {"text", "blocks"}, {"mrkdwn", "unfurl_links"});
        expectText(message, "text", 4000);
        expect(!message["text"].toString().contains('<'), "the fallback can hold a mention");
        const QJsonArray blocks = message["blocks"].toArray();
        expect(!blocks.isEmpty() && blocks.size() <= 50, "a message has 1 to 50 blocks");
        for (const auto& block : blocks)
            checkSlackBlock(block);
    }

    void checkPagerDuty(const QJsonObject& event)
    {
        expectObject(event, {"routing_key", "event_action", "dedup_key"}, {"payload", "client", "client_url", "links"});
        expect(QJsonDocument(event).toJson().size() <= 512'000, "an event has at most 512 kB");
        expectText(event, "dedup_key", 255);
        const QString action = event["event_action"].toString();
        expect(QStringList{"trigger", "acknowledge", "resolve"}.contains(action), action + " is no action");
        if (action != u"trigger")
            return;
        const QJsonObject payload = expectObject(event["payload"], {"summary", "source", "severity"},
                                                 {"timestamp", "component", "group", "class", "custom_details"});
        expectText(payload, "summary", 1024);
        for (const char* key : {"source", "component", "group", "class"})
            expectText(payload, key, 255);
        expect(QStringList{"critical", "error", "warning", "info"}.contains(payload["severity"].toString()),
               "severity");
        const QDateTime time = QDateTime::fromString(payload["timestamp"].toString(), Qt::ISODateWithMs);
        expect(time.isValid() && time.timeSpec() != Qt::LocalTime, "the timestamp is no date-time with a zone");
        expect(payload["custom_details"].isObject(), "custom_details is no object");
        for (const auto& link : event["links"].toArray())
            m_links << expectObject(link, {"href"}, {"text"}).value("href").toString();
        expect(event["client_url"].toString() == m_links.value(0), "client_url is not the link");
    }

private slots:
    void eachServiceTakesEachNotice_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("plain") << "emails";
        QTest::newRow("none") << "";
        QTest::newRow("markup") << "<!channel> <https://a.example|b> *c* &amp; \"d\\e\"\n\t%1 :smile:";
        QTest::newRow("long") << QString(600'000, 'x');
        QTest::newRow("longer once escaped") << QString(5000, '&');
        for (int shift = 0; shift < 4; ++shift)
            QTest::addRow("wide characters %d", shift) << QString(shift, 'x') + QString("😀").repeated(3000);
    }

    void eachServiceTakesEachNotice()
    {
        QFETCH(QString, name);
        const TrackedIncident incident{
            .id = "1f0c7c0e-5d0b-4a55-9c59-3f1d6a1f0e11",
            .source = name,
            .sourceName = "p" + name,
            .trouble = {.rule = "backlog-age", .subject = name, .summary = "s" + name, .detail = name, .table = name},
            .since = clockNow(),
            .acknowledgedBy = name};
        const QUrl link = LinkKeys(QString()).linkTo(incident).under(QUrl("https://ops.example.com/my queues/"));
        const QString sent = link.toString(QUrl::FullyEncoded);
        QVERIFY(sent.startsWith("https://ops.example.com/my%20queues/?source=") && sent.contains("#key="));
        m_faults.clear();
        for (const NoticeStage what :
             {NoticeStage::Warning, NoticeStage::Critical, NoticeStage::Acknowledged, NoticeStage::Resolved}) {
            for (const QUrl& address : {link, QUrl()}) {
                const QStringList wanted = address.isEmpty() ? QStringList() : QStringList{sent};
                checkSlack(noticePayload({.kind = Webhook::Slack}, incident, what, address));
                QCOMPARE(std::exchange(m_links, {}), wanted);
                checkPagerDuty(
                    noticePayload({.kind = Webhook::PagerDuty, .routingKey = {"k"}}, incident, what, address));
                QCOMPARE(std::exchange(m_links, {}), what <= NoticeStage::Critical ? wanted : QStringList());
            }
        }
        QCOMPARE(m_faults, QStringList());
    }
};

QS_SUITE(NoticeSchemaTest)
#include "tst_NoticeSchema.moc"
