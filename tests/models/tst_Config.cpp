#include "models/alerts/registry.h"
#include "tests/support/suite.h"

#include <QStringEncoder>

class ConfigTest : public QObject
{
    Q_OBJECT

    static QString complaintAbout(const QByteArray& bytes)
    {
        const QTemporaryDir directory;
        writeFile(directory.filePath("c.toml"), bytes);
        try {
            loadConfig(directory.filePath("c.toml"), defaultRuleBook());
        } catch (const Error& error) {
            return error.message().remove(directory.path() + '/');
        }
        return {};
    }

private slots:
    void namesWhatIsWrong_data()
    {
        QTest::addColumn<QByteArray>("toml");
        QTest::addColumn<QString>("complaint");
        const auto row = [](const char* toml, const char* complaint) {
            QTest::newRow(complaint) << QByteArray(toml) << complaint;
        };
        row("\n[rules.backlog-age]\nwarnin = '5m'", "c.toml:3: rules.backlog-age.warnin: unknown key; expected one of");
        row("[rules.backlog_age]", "c.toml:1: rules.backlog_age: unknown key");
        row("[rules.backlog-age]\nwarning = 300", "c.toml:2: rules.backlog-age.warning: expected a duration");
        row("[rules.backlog-age]\nwarning = 5m", "c.toml:2: warning: ");
        row("[rules.backlog-age]\nwarning = '1h'\ncritical = '5m'",
            "c.toml:3: rules.backlog-age.critical: expected at least");
        row("[rules.dead-tuples]\nwarning = '5m'", "expected a number");
        row("[source]\nname = 'a'", "each written [[source]]");
        row("[[source]]\nname = 'a'", "c.toml:1: source.url: missing");
        row("[[source]]\nname='a'\nurl='x'\n[[source]]\nname='a'\nurl='y'", "c.toml:5: source.name: used twice");
        row("[[system]]\nname = 'a'\ntable = 't'", "system.ready: missing");
        row("interval = '1ms'", "expected between");
        row("\n# caf\xe9\n", "c.toml:2: this line is not UTF-8");
        QTest::newRow("huge") << QByteArray(2 << 20, '#') << "1 MB at most";
        QTest::newRow("deep key") << QByteArray("a.").repeated(40'000).append("a = 1") << "16 dotted parts at most";
        QTest::newRow("deep table") << QByteArray("\"\\\"\" . 'b'.").repeated(40'000).prepend('[').append("a]")
                                    << "16 dotted parts at most";
        QTest::newRow("deep brackets") << QByteArray("a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a = {").repeated(9'000)
                                       << "nested value depth";
    }

    void namesWhatIsWrong()
    {
        QFETCH(QByteArray, toml);
        QFETCH(QString, complaint);
        QS_CONTAINS(complaintAbout(toml), complaint);
    }

    void readsFilesAsWindowsSavesThem()
    {
        const QString text = "[[source]]\r\nname = \"café\"\r\nurl = \"x\"";
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
            const QTemporaryDir directory;
            writeFile(directory.filePath("c.toml"), QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text));
            QCOMPARE(loadConfig(directory.filePath("c.toml"), {}).sources.at(0).name, "café");
        }
    }

    void queueOverridesInheritFromTheRule()
    {
        const RuleSettings rule =
            configFrom("[rules.backlog-age]\nhold = '1m'\n[rules.backlog-age.queue.\"a.b\"]\nwarning = '2h'")
                .rules["backlog-age"];
        QCOMPARE(rule.forQueue("other").warning, 300.0);
        QCOMPARE(rule.forQueue("a.b").warning, 7200.0);
        QCOMPARE(rule.forQueue("a.b").critical, 7200.0);
        QCOMPARE(rule.forQueue("a.b").hold, 60s);
    }

    void readsDurationsAsPeopleTypeThem()
    {
        for (const char* text :
             {"90s", "1m30s", "1.5m", " 1 Min 30 sec ", "90 seconds", "90000ms", "1.5 minutes", "1min30s"})
            QVERIFY2(parseDuration(text) == 90s, text);
        for (const char* text : {"", "90", "m", "-5m", "5 months", "1,5m", "5m x"})
            QVERIFY2(!parseDuration(text), text);
    }

    void everyExampleInTheDocsLoads()
    {
        static const QRegularExpression block("```toml\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
        int examples = 0;
        for (const QFileInfo& page :
             QDir(sourcePath("docs")).entryInfoList({"*.md"}) + QFileInfoList{QFileInfo(sourcePath("README.md"))}) {
            for (const auto& match : block.globalMatch(readFile(page.filePath()))) {
                QCOMPARE(complaintAbout(match.captured(1).toUtf8()), "");
                ++examples;
            }
        }
        QVERIFY(examples > 0);
    }
};

QS_SUITE(ConfigTest)
#include "tst_Config.moc"
