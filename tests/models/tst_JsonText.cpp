#include "models/jobs/filterwords.h"
#include "models/jobs/jsontext.h"
#include "models/jobs/payloadfields.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRandomGenerator>

class JsonTextTest : public QObject
{
    Q_OBJECT

    static QJsonValue randomValue(QRandomGenerator& random, int depth)
    {
        static const QStringList texts{"", "a", "b.c", "0", "\"}", "\\", "é\n", "😀"};
        const auto text = [&] { return texts[random.bounded(static_cast<int>(texts.size()))]; };
        QJsonObject object;
        QJsonArray array;
        const int kind = depth == 0 ? 0 : random.bounded(depth > 3 ? 2 : 0, 6);
        for (int members = kind < 2 ? random.bounded(4) : 0; members > 0; --members) {
            array << randomValue(random, depth + 1);
            object[text()] = array.last();
        }
        const QJsonValue values[]{object, array, text(), random.bounded(3) * 1.5, true, QJsonValue()};
        return values[kind];
    }

    static QString edited(const QString& payload, const QString& edit, const QString& arguments = {})
    {
        try {
            return editedPayload(payload, {parseFieldEdit(edit)}, argumentPaths(arguments));
        } catch (const Error& error) {
            return error.message();
        }
    }

private slots:
    void theEditsBetweenTwoPayloadsTurnOneIntoTheOther()
    {
        QRandomGenerator random(23);
        for (int round = 0; round < 2000; ++round) {
            const QJsonDocument wanted(randomValue(random, 0).toObject());
            const QString before = QString::fromUtf8(QJsonDocument(randomValue(random, 0).toObject()).toJson());
            const QString after = QString::fromUtf8(wanted.toJson(QJsonDocument::Compact));
            const QString result = editedPayload(before, editsBetween(before, after), {});
            QCOMPARE(whyNotJson(result), "");
            QCOMPARE(QJsonDocument::fromJson(result.toUtf8()), wanted);
            QVERIFY(editsBetween(before, before).empty());
            QVERIFY(!whyNotJson(after.left(random.bounded(static_cast<int>(after.size())))).isEmpty());
        }
    }

    void anEditLeavesEveryOtherCharacter()
    {
        const QString rest = R"({ "z": 12345678901234567890123, "f":1.10, "s":"\u00e9\/", "zip": )";
        QCOMPARE(edited(rest + "1 }", R"(zip="10115")"), rest + R"("10115" })");
        QCOMPARE(edited(R"({"a":null})", "a.b.c=1e400"), R"({"a":{"b":{"c":1e400}}})");
        QCOMPARE(edited("[1,[2]]", "1.1=3"), "[1,[2,3]]");
    }

    void aFieldIsLookedForInTheJobsArgumentsFirst()
    {
        const QString wrapped = R"({"name":"Job","id":1,"payload":{"name":"a"}})";
        QCOMPARE(edited(wrapped, "name=2", "payload"), R"({"name":"Job","id":1,"payload":{"name":2}})");
        QCOMPARE(edited(wrapped, "payload.name=2", "payload"), R"({"name":"Job","id":1,"payload":{"name":2}})");
        QCOMPARE(edited(wrapped, "zip=2", "payload"), R"({"name":"Job","id":1,"payload":{"name":"a","zip":2}})");
    }

    void whatCannotBeEditedIsRefused()
    {
        for (const char* value : {"", "abc", "01", "1.", "{a:1}", "[1,]", "\"a", "'a'", "1 2", R"("\x")", "NaN"})
            QS_CONTAINS(edited("{}", say("a=%1", value)), "is not JSON");
        QS_CONTAINS(edited("--- !ruby/struct", "a=1"), "its payload is not JSON");
        QS_CONTAINS(edited(QString(100'000, '['), "a=1"), "its payload is not JSON");
        QS_CONTAINS(edited(R"({"a":1})", "a.b=1"), "\"a\" is not an object");
        QS_CONTAINS(edited(R"({"a":[]})", "a.3=1"), "has no place");
    }

    void maskedTextIsNeverWrittenBack()
    {
        const QString stored = R"({"pin":4711,"users":[{"n":1,"token":"Zq7"},{"n":2,"token":"Jx8"}],"zip":1})";
        const QString shown = maskedJson(stored);
        QCOMPARE(shown, R"({"pin":"***","users":[{"n":1,"token":"***"},{"n":2,"token":"***"}],"zip":1})");
        const auto editOf = [&](const QString& text) { return editedPayload(stored, editsBetween(shown, text), {}); };
        QCOMPARE(editOf(QString(shown).replace("\"n\":2", "\"n\":3")), QString(stored).replace("\"n\":2", "\"n\":3"));
        const QString swapped = R"({"pin":"***","users":[{"n":2,"token":"***"},{"n":1,"token":"***"}],"zip":1})";
        QVERIFY_THROWS_EXCEPTION(Error, editOf(swapped));
        QVERIFY_THROWS_EXCEPTION(Error, editOf(QString(shown).replace("pin", "code")));
    }
};

QS_SUITE(JsonTextTest)
#include "tst_JsonText.moc"
