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

    void editsWebhooksHoweverTheFileIsWritten_data()
    {
        QTest::addColumn<QString>("toml");
        for (const char* toml : {"[[webhook]] # mine\nkind = 'slack'\nurl = 'https://a/secret'\nqueues = ['q']",
                                 "\t[[ webhook ]]\n\t\"kind\"='Slack'\t# mine\n\turl = "
                                 "\'\'\'\nhttps://a/secret\'\'\'\n\tqueues = [\n'q',\n]\n[serve]",
                                 "webhook = [{ kind = 'slack', url = 'https://a/secret', queues = ['q'] }] # mine",
                                 "webhook = [\n  {queues=['😀'],url='https://a/secret',kind='slack'}, # mine\n]"})
            QTest::newRow(toml) << toml;
    }

    void editsWebhooksHoweverTheFileIsWritten()
    {
        QFETCH(QString, toml);
        writeFile(m_path, toml.toUtf8());
        const Webhook changed{"slack", Webhook::PagerDuty, {pagerDutyEuropeAddress}, {.keychainEntry = "k"}, true,
                              {"a\"*"}};
        const Webhook added{"o\nps", Webhook::Json, {.variable = "OPS"}};
        ConfigEditor editor(m_path);
        editor.putWebhook(added);
        editor.putWebhook(changed, "slack");
        QVERIFY(editor.save({}).notices.webhooks == (std::vector{changed, added}));
        QVERIFY(!readFile(m_path).contains("secret"));
        editor.removeWebhook("slack");
        QVERIFY(editor.save({}).notices.webhooks == std::vector{added});
        editor.removeWebhook(added.name);
        QVERIFY(editor.save({}).notices.webhooks.empty());
        editor.putWebhook(changed);
        QVERIFY(editor.save({}).notices.webhooks == std::vector{changed});
        QS_CONTAINS(readFile(m_path), "# mine");
    }

    void neverWritesASecretsValue()
    {
        writeFile(m_path, "serve.token = 'old-token' # mine\n");
        ConfigEditor editor(m_path);
        editor.setSecret({"serve"}, "token", {.text = "new-token", .keychainEntry = "k"});
        editor.save({});
        QCOMPARE(readFile(m_path), "serve.token_keychain = \"k\"\n# mine\n");
    }

    void editsATableHoweverTheFileIsWritten_data()
    {
        QTest::addColumn<QString>("toml");
        const QString keys = "[[system]] # mine\nname = 'a'\ntable = 'a'\nready = 'r'\nqueue = 'q'\nkind = 'k'\n";
        const QString other = "[[system]]\nname = 'b'\ntable = 'b'\nready = 'r'\n";
        const QString inBraces =
            "system = [{ name = 'a', table = 'a', ready = 'r', queue = 'q', kind = 'k' }, # mine\n{ name = 'b', "
            "table = 'b', ready = 'r' }]";
        const QString deletion = "{ name = 'delete', sql = ['DELETE FROM {table} WHERE {jobs}'] }";
        for (const QString& toml : QStringList{
                 keys + other, keys + "sqlite.ready = 's'\n[history]\n[[system.also_ready]]\nwhere = 'w'\n" + other,
                 keys + "operation = [" + deletion + "]\n" + other,
                 keys + "[[system.operation]]\nname = 'retry'\nsql = ['UPDATE {table} SET x = 1 WHERE {jobs}']\n" +
                     other,
                 inBraces})
            QTest::newRow(qUtf8Printable(toml)) << toml;
    }

    void editsATableHoweverTheFileIsWritten()
    {
        QFETCH(QString, toml);
        writeFile(m_path, toml.toUtf8());
        ConfigEditor editor(m_path);
        OwnTable table = editor.ownTables().front();
        table.description.name = "renamed";
        table.description.expressions.insert({{"queue", ""}, {"failed", "f = '\"'"}});
        table.retry = R"(State = 'a, b', "N" = least(1, 2))";
        editor.putTable(table, editor.ownTables().front());
        const SystemDescription saved = editor.save({}).systems.front();
        QCOMPARE(saved.name, "renamed");
        QCOMPARE(saved.operations.back().changedColumns, QStringList({"state", "N"}));
        QCOMPARE(editor.ownTables().front().retry, table.retry);
        QCOMPARE(editor.ownTables().front().description.expressions, table.description.expressions);
        QS_CONTAINS(readFile(m_path), "kind = 'k'");

        table.retry.clear();
        editor.putTable(table, editor.ownTables().front());
        QCOMPARE(editor.save({}).systems.front().operations.size(), saved.operations.size() - 1);
        editor.removeTable(table);
        const SystemDescription other = editor.save({}).systems.front();
        QVERIFY(other.name == u"b" && other.operations.empty() && other.base.alsoWaiting.empty());
        QS_CONTAINS(readFile(m_path), "# mine");
    }

    void aRetryCannotChooseItsOwnRows()
    {
        for (const char* retry : {"a", "a = 1,", "a = 1 WHERE true", "a = 1; DELETE FROM t", "a = 1 -- ", "a = (1",
                                  "a = 'x", "a = 1) OR (b", "(a, b) = (1, 2)", "a = 1 FROM t"})
            QVERIFY_THROWS_EXCEPTION(Error, parseAssignments(retry));
        QCOMPARE(parseAssignments("a = '; -- where', b = (SELECT 1 WHERE true)").size(), 2U);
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
