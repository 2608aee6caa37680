#include "models/alerts/registry.h"
#include "models/config/configeditor.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStringConverter>
#include <QStringEncoder>
#include <QTemporaryDir>

class ConfigEditorTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;
    const QString m_path = m_files.filePath("config.toml");

private slots:
    void setsAThresholdHoweverTheFileIsWritten_data()
    {
        QTest::addColumn<QString>("toml");
        for (const char* toml :
             {"# mine", "[rules.backlog-age] # mine\nwarning = '5m'",
              "[rules.backlog-age]\n\n\twarning='''5m''' # mine\n", "[rules.backlog-age]\n# mine\nhold = '1s'",
              "[rules]\nbacklog-age.hold = '1s' # mine", "rules.backlog-age.hold = '1s' # mine",
              "[rules]\nbacklog-age = { hold = '1s' } # mine", "[rules]\nbacklog-age = {} # mine",
              "rules = { dead-tuples = { hold = '1s' } } # mine", "[rules.backlog-age.queue.'😀']\nhold = '1s' # mine",
              "[rules.dead-tuples]\nwarning = 9 # mine", "[rules] # mine",
              "[rules.backlog-age]\nqueue.'😀'.hold = '1s' # mine",
              "[rules]\nbacklog-age = { queue = { '😀' = { hold = '1s' } }, warning = '5m' } # mine"})
            QTest::newRow(toml) << toml;
    }

    void setsAThresholdHoweverTheFileIsWritten()
    {
        QFETCH(QString, toml);
        writeFile(m_path, toml.toUtf8());
        const QString odd = "a.\"b\"\\\n";
        ConfigEditor editor(m_path);
        editor.set({"rules", "backlog-age"}, "warning", "'7m'");
        editor.set({"rules", "backlog-age", "queue", "😀"}, "warning", "'8m'");
        editor.set({"rules", "backlog-age", "queue", odd}, "warning", "'9m'");
        editor.save(defaultRuleBook());

        const RuleSettings saved = loadConfig(m_path, defaultRuleBook()).rules["backlog-age"];
        QCOMPARE(saved.limits.warning, 420);
        QCOMPARE(saved.forQueue("😀").warning, 480);
        QCOMPARE(saved.forQueue(odd).warning, 540);
        QS_CONTAINS(readFile(m_path), "# mine");
    }

    void keepsEncodingAndLineEnds()
    {
        const auto encoded = [](const QString& text) -> QByteArray {
            return QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(text);
        };
        writeFile(m_path, encoded("# café\r\n[rules.dead-tuples]\r\nwarning = 1   # few\r\n"));
        ConfigEditor editor(m_path);
        editor.set({"rules", "dead-tuples"}, "warning", "22");
        editor.save(defaultRuleBook());
        QFile file(m_path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(file.readAll(), encoded("# café\r\n[rules.dead-tuples]\r\nwarning = 22   # few\r\n"));
    }

    void addsChangesAndRemovesSources()
    {
        writeFile(
            m_path,
            "# first\n[[source]]\nname = 'a' # old\nurl = 'x'\n\n# second\n[[source]]\nname = 'b'\nurl = 'y' # why\n");
        ConfigEditor editor(m_path);
        editor.putSource({.name = "b", .url = "z", .readOnly = true}, "b");
        editor.putSource({.name = "c\"", .url = "w"});
        editor.removeSource("a");
        editor.save({});
        QCOMPARE(readFile(m_path),
                 "# first\n# old\n\n# second\n[[source]]\nname = 'b'\nurl = \"z\" # why\nread_only = true\n\n"
                 "[[source]]\nname = \"c\\\"\"\nurl = \"w\"\n");
    }

    void writesNothingThatWouldNotLoad()
    {
        writeFile(m_path, "# mine\n");
        ConfigEditor editor(m_path);
        editor.set({"rules", "backlog-age"}, "warning", "'soon'");
        QVERIFY_THROWS_EXCEPTION(Error, editor.save(defaultRuleBook()));
        QCOMPARE(readFile(m_path), "# mine\n");
    }
};

QS_SUITE(ConfigEditorTest)
#include "tst_ConfigEditor.moc"
