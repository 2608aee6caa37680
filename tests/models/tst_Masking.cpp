#include "models/text/secrets.h"
#include "models/text/statementtext.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QRandomGenerator>

class MaskingTest : public QObject
{
    Q_OBJECT

    static QStringList maskedForms();
    static QString inJson(const QString& text);
    static QString serialized(const QString& text);
    static QString withSlashes(QString text);
    static QString randomText(QRandomGenerator& random, const QStringList& pieces, int most);

private slots:
    void masksEachFormAndKeepsTheRest();
    void leavesOrdinaryErrorsAlone();
    void aSerializedSecretMayHoldAnything();
    void aTextThatIsCutAnywhereKeepsNoStartOfASecret();
    void anyTextIsMaskedOnceAndForAll();
    void hostileTextTakesLinearTime();
    void aStatementLosesItsLiteralsAndComments();
    void aStatementOfAnUnknownStoreIsReadAsEither();
};

QS_SUITE(MaskingTest)

// moc cannot read these raw strings.
#ifndef Q_MOC_RUN

/// Texts as they should come out. Each is tested with a secret in the place of its masks.
QStringList MaskingTest::maskedForms()
{
    return {R"x(GET https://api.example.com/v1?api_key=***&page=2 returned 401)x",
            R"x(https://maps.example.com/?key=***&z=1 and https://b.example.com/f?sv=1&sig=***)x",
            R"x(user%5Bpassword%5D=***&next=%2F%3Ftoken%3D***)x",
            R"x({"user":"ann","password":"***","clientSecret": "***"})x",
            R"x({"name":"Authorization","value":"***"} and [["email", "a@b.c"], ["api_token", "***"]])x",
            R"x({&quot;token&quot;:&quot;***&quot;} {%22pin%22%3A%22***%22})x",
            R"x(401 for Bearer *** and Basic *** at last)x",
            R"x(sent Authorization: *** to the host)x",
            "GET / HTTP/1.1\r\nCookie: ***\r\nX-Api-Key: ***\r\nHost: a",
            R"x({:password=>"***", "token"=>"***", secret: "***"} #<User id: 1, otp: "***", @pin="***">)x",
            R"x({'db_pass': '***', 'n': 1} Login(user='ann', password='***'))x",
            R"x({User:ann Password:***} host=db PGPASSWORD=*** port=1)x",
            R"x(cannot reach postgres://ann:***@db:5432/app or redis://:***@cache)x",
            R"x(invalid API key: *** (request 7))x",
            R"x(curl --token *** failed; <password>***</password>)x",
            R"x(ALTER ROLE a PASSWORD '***'; CREATE USER b IDENTIFIED BY '***')x",
            "--- !ruby/struct:Letter\npassword: ***\n:token: ***\nto: ann\n",
            "- name: api_token\n  value_before_type_cast: ***\n- name: id\n"};
}

QString MaskingTest::inJson(const QString& text)
{
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact));
}

QString MaskingTest::serialized(const QString& text)
{
    return say(R"(s:%1:"%2";)", text.toUtf8().size(), text);
}

QString MaskingTest::withSlashes(QString text)
{
    return text.replace('\\', "\\\\").replace('"', "\\\"").replace('\'', "\\'").replace(QChar(0), "\\0");
}

QString MaskingTest::randomText(QRandomGenerator& random, const QStringList& pieces, int most)
{
    QString text;
    for (int left = random.bounded(most) + 1; left > 0; --left)
        text += pieces[random.bounded(pieces.size())];
    return text;
}

void MaskingTest::masksEachFormAndKeepsTheRest()
{
    for (const QString& form : maskedForms()) {
        const QString text = QString(form).replace("***", "Zq7Zq8Zq9");
        QCOMPARE(maskSecrets(text), form);
        QVERIFY2(!maskSecrets(inJson(text)).contains("Zq"), qUtf8Printable(maskSecrets(inJson(text))));
        QVERIFY(!maskSecrets(QChar(0xD800) + QString("\n") + text).contains("Zq"));
    }
    const std::pair<const char*, const char*> others[]{
        {R"({"pin":1234,"auth":{"a":["}",1]},"n":2})", R"({"pin":"***","auth":"***","n":2})"},
        {"no key sk_live_Zq7, ghp_Zq8 or eyJhbGci.eyJzdWIi.Zq9.", "no key ***, *** or ***."},
        {"POST https://hooks.slack.com/services/T0/B0/Zq7 gave 404", "POST https://*** gave 404"},
        {"bad URI postgres://ann:Z/q@7#x@db/app", "bad URI postgres://ann:***@db/app"},
        {R"(mysql:\/\/ann:Zq7@db)", R"(mysql:\/\/ann:***@db)"},
        {"a -----BEGIN RSA PRIVATE KEY-----\nZq7\n-----END RSA PRIVATE KEY----- b", "a *** b"},
        {"Key (token)=(Zq 7) already exists", "Key (token)=*** already exists"},
        {"with Authorization: Token Zq7 and Cookie: a=Zq8; b=Zq9 set", "with Authorization: *** and Cookie: *** set"},
        {"f(password=b'Zq 7', token=SecretStr('Zq 8'), n=1)", "f(password=***, token=***, n=1)"},
        {"login with password=Z,q;7)'x&y failed", "login with password=*** failed"},
        {"a: 1\nsecret: |\n  Zq7\n\n  Zq8\ntokens:\n- Zq9\nb: 2", "a: 1\nsecret: ***\ntokens: ***\nb: 2"},
        {R"(["a: 1\npassword: Zq 7\nb: 2"])", R"(["a: 1\npassword: ***\nb: 2"])"},
        {"a: 1\npassword: 'Zq''7 8'\n", "a: 1\npassword: '***'\n"}};
    for (const auto& [text, masked] : others)
        QCOMPARE(maskSecrets(text), masked);
    // What is taken for the first value ends in the second key.
    QVERIFY(!maskSecrets("bad token: password = 'Zq 7'").contains("Zq"));
}

void MaskingTest::leavesOrdinaryErrorsAlone()
{
    for (const char* text : {R"(SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON)",
                             "TokenExpiredError: jwt expired",
                             "InvalidToken: Token is blacklisted",
                             "jwt: signature is invalid",
                             "JWT::DecodeError: Signature verification failed",
                             "Token::Expired at /app/models/token.rb:12:in `use'",
                             R"(password authentication failed for user "ann")",
                             "denied for 'a'@'b' (using password: YES)",
                             "oauth2: cannot fetch token: 401 Unauthorized",
                             "failed to refresh token: connection refused",
                             R"(Post "https://id.example.com/oauth/token": dial tcp 10.0.0.1:443: i/o timeout)",
                             "Bearer token is missing; Basic authentication is off",
                             "connect ECONNREFUSED redis://cache:6379",
                             "GET http://host:8080/users/ann@example.com and http://[::1]:80/ failed",
                             "getaddrinfo ENOTFOUND hooks.slack.com",
                             R"({"max_tokens":4096,"token":null,"author":"ann","key":"a/b"})",
                             R"({"token_type":"mac","password":"","singleton_key":"order-7"})",
                             "password_resets: 12 jobs failed",
                             "undefined method `token' for nil:NilClass",
                             "task-sk-7 on disk-1 needs npm_config_cache set"})
        QCOMPARE(maskSecrets(text), text);
}

void MaskingTest::aSerializedSecretMayHoldAnything()
{
    QRandomGenerator random(20);
    const QStringList pieces{"Zq", "\"", "\";", "\\", "'", "}", "{", "é", "€", "😀", "\n", "/", "s:1:", " "};
    for (int round = 0; round < 300; ++round) {
        const QString secret = serialized(randomText(random, pieces, 8) + "Zq");
        const auto object = [&](const QString& first, const QString& second) {
            return R"(O:8:"App\Send":3:{)" + serialized(QString("#App\\Send#password").replace('#', QChar(0))) + first +
                   serialized(QString("#*#pin").replace('#', QChar(0))) + second + serialized("to") +
                   serialized("ann") + '}';
        };
        const QString text = object(secret, "a:2:{i:0;" + secret + "i:1;i:7;}");
        const QString masked = object(serialized("***"), serialized("***"));
        QCOMPARE(maskSecrets(text), masked);
        QCOMPARE(maskSecrets(inJson(text)), inJson(masked));
        QCOMPARE(maskSecrets(withSlashes(text)), withSlashes(masked));
        QCOMPARE(maskSecrets(inJson(withSlashes(text))), inJson(withSlashes(masked)));
    }
    QVERIFY(!maskSecrets(serialized("kind") + serialized("new password") + serialized("token") + serialized("Zq7"))
                 .contains("Zq"));
}

void MaskingTest::aTextThatIsCutAnywhereKeepsNoStartOfASecret()
{
    const QStringList more{"https://***Zq7Zq8Zq9Zq0@host/", "key sk-***Zq7Zq8Zq9 x", "bad token ***Zq7Zq8Zq9 x",
                           R"(s:5:"token";s:9:"***";)"};
    for (const QString& form : maskedForms() + more) {
        for (const char* secret : {"Zq7Zq8Zq9", "97Zq8Zq9Z"}) {
            const QString text = QString(200, '.') + '\n' + QString(form).replace("***", secret);
            for (qsizetype length = 200; length <= text.size(); ++length) {
                const QString masked = maskSecrets(text.first(length));
                QVERIFY2(!masked.contains('Z') && !masked.contains('9'), qUtf8Printable(masked));
            }
        }
    }
}

void MaskingTest::anyTextIsMaskedOnceAndForAll()
{
    QRandomGenerator random(21);
    const QStringList pieces =
        QString("password|token|Bearer |Basic |cookie|value|sk-|eyJ|a|7|=|=>|:|: |;|,| |\n|  |- |\"|'|\\|\\n|{|}|[|]|"
                "(|<|>|://|@|/|&|%22|s:3:|***|$$|--|/*|*/|E'|-----BEGIN PRIVATE KEY")
            .split('|');
    for (int round = 0; round < 3000; ++round) {
        const QString noise = randomText(random, pieces, 25);
        const QString masked = maskSecrets("x " + noise);
        QVERIFY2(masked.startsWith("x "), qUtf8Printable(noise));
        QCOMPARE(maskSecrets(masked), masked);

        const QString json = QString::fromUtf8(QJsonDocument(QJsonObject{{"token", noise + "Zq"}}).toJson());
        QVERIFY2(!maskSecrets(json).contains("Zq") && !maskSecrets(inJson(json)).contains("Zq"), qUtf8Printable(json));
        const QString literal = '\'' + QString(noise).replace('\'', "''") + "Zq'";
        for (const Quoting quoting : {Quoting::Standard, Quoting::Backticks})
            QVERIFY2(!withoutLiterals(say("SELECT %1, %1", literal), quoting).contains("Zq"), qUtf8Printable(literal));
    }
}

/// In quadratic time any one of these would take far longer than a test may.
void MaskingTest::hostileTextTakesLinearTime()
{
    for (const QString piece : {"token", "token=", "token:\"", "pin={", "\npin:\n", "a://a:/", "\\", "pin ", "sk-",
                                "\"pin\";s:9:\"", "<pin>", "-----BEGIN PRIVATE KEY", "pin=a&", "pin value", " "}) {
        const QString text = "pin" + piece.repeated(300'000 / piece.size());
        QVERIFY(maskSecrets(text).size() < 3 * text.size());
    }
    for (const QString piece : {"$a", "/*", "DO $$BEGIN ", "/**/$$$$"})
        QVERIFY(withoutLiterals(piece.repeated(300'000 / piece.size()), Quoting::Standard).size() < 400'000);
    QCOMPARE(maskSecrets(QString(16'000'000, 'x') + " token=Zq7").right(10), " token=***");
}

void MaskingTest::aStatementLosesItsLiteralsAndComments()
{
    const std::pair<const char*, const char*> postgres[]{
        {R"(/* Zq /* Zq */ Zq */ UPDATE "it's" SET a1 = 'Zq''Zq', b = E'Zq\'Zq', c = 1.5e3 WHERE token = $1 -- Zq)",
         R"(UPDATE "it's" SET a1 = ?, b = ?, c = ? WHERE token = $1)"},
        {"SELECT $$Zq'$$, $a$ $$Zq$$ $a$, a$b$c FOR UPDATE SKIP LOCKED", "SELECT ?, ?, a$b$c FOR UPDATE SKIP LOCKED"},
        {"DO $$ BEGIN DELETE FROM job WHERE a = 'Zq'; END $$", "DO $$ BEGIN DELETE FROM job WHERE a = ?; END $$"},
        {R"(SELECT 'Zq\', 'Zq')", "SELECT ?"},
        {"SET app.token = Zq7", "SET app.token = ***"}};
    const std::pair<const char*, const char*> mySql[]{
        {"UPDATE `it's` SET a = \"Zq\"\"'Zq\", b = 0x5A, c = 1--'Zq\nZq' # Zq",
         "UPDATE `it's` SET a = ?, b = ?, c = ?--?"},
        {R"(SELECT /*! 'Zq*/Zq', */ 'Zq\\', 'Zq\' Zq')", "SELECT   ?, ?"}};
    const auto check = [](const QString& statement, const QString& kept, Quoting quoting) {
        QCOMPARE(withoutLiterals(statement, quoting), kept);
        QCOMPARE(withoutLiterals(kept, quoting), kept);
        for (qsizetype length = 0; length < statement.size(); ++length)
            QVERIFY2(!withoutLiterals(statement.first(length), quoting).contains('Z'), qUtf8Printable(statement));
    };
    for (const auto& [statement, kept] : postgres)
        check(statement, kept, Quoting::Standard);
    for (const auto& [statement, kept] : mySql)
        check(statement, kept, Quoting::Backticks);
}

void MaskingTest::aStatementOfAnUnknownStoreIsReadAsEither()
{
    QCOMPARE(withoutLiterals(R"(UPDATE "jobs" SET "a" = $$Zq$$, b = 'Zq')"), R"(UPDATE "jobs" SET "a" = ?, b = ?)");
    QCOMPARE(withoutLiterals(R"(UPDATE jobs SET a = "Zq's", b = 'Zq' # Zq)"), "UPDATE jobs SET a = ?, b = ?");
}

#endif

#include "tst_Masking.moc"
