#include "tests/support/suite.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

class PackageTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;
    QString m_package;
    const QString m_usr = m_files.filePath("root/usr/");

    static QString complaintsOf(const QString& program, const QStringList& arguments)
    {
        const Finished run = runProgram(program, arguments);
        return run.code == 0 ? run.err : say("exit %1: %2%3", run.code, run.out, run.err);
    }

private slots:
    void initTestCase()
    {
        if (qEnvironmentVariableIsSet("QUEUESCOPE_SANITIZER") || QStandardPaths::findExecutable("dpkg-deb").isEmpty())
            QSKIP("needs a plain build on a Debian system");
        const Finished packed = runProgram(
            "cpack", {"--config", QFileInfo(programPath()).path() + "/CPackConfig.cmake", "-B", m_files.path()});
        QVERIFY2(packed.code == 0, qUtf8Printable(packed.out + packed.err));
        m_package = QDir(m_files.path()).entryInfoList({"*.deb"}).at(0).filePath();
        QCOMPARE(complaintsOf("dpkg-deb", {"-x", m_package, m_files.filePath("root")}), "");
    }

    void namesWhatItLinksAndWhatItLoads()
    {
        const QString depends = runProgram("dpkg-deb", {"-f", m_package, "Depends"}).out;
        for (const char* package :
             {"libpq5", "libqt6widgets6", "libqcustomplot", "libqt6keychain", "libqt6sql6-sqlite", "qt6-qpa-plugins"})
            QS_CONTAINS(depends, package);
    }

    void installsNoServer()
    {
        QVERIFY(!runProgram("dpkg-deb", {"-f", m_package, "Depends", "Recommends"}).out.contains("postgresql"));
        QCOMPARE(runProgram("dpkg-deb", {"-f", m_package, "Suggests"}).out.trimmed(), "postgresql");
    }

    void runsTheDemoAndWatchesIt()
    {
        const QString program = m_usr + "bin/queuescope";
        const Background demo(program, {"demo", "--serve"});
        const Finished check = runProgram(program, {"check", demo.firstLine(), "--for", "1s", "--format", "json"});
        QVERIFY2(check.source()["queues"].toArray().size() >= 5, qUtf8Printable(check.err));
    }

    void hasValidDesktopFiles()
    {
        QCOMPARE(complaintsOf("desktop-file-validate", {m_usr + "share/applications/queuescope.desktop"}), "");
        QCOMPARE(complaintsOf("appstreamcli", {"validate", "--no-net",
                                               m_usr + "share/metainfo/dev.queuescope.Queuescope.metainfo.xml"}),
                 "");
        QVERIFY(QFile::exists(m_usr + "share/icons/hicolor/scalable/apps/queuescope.svg"));
        QS_CONTAINS(readFile(m_usr + "lib/systemd/user/queuescope.service"), "ExecStart=/usr/bin/queuescope serve");
    }

    void documentsAndCompletesEveryOption()
    {
        const QString page = m_usr + "share/man/man1/queuescope.1.gz";
        const Finished manual =
            runProgram("sh", {"-c", "zcat \"$0\" | groff -man -ww -Tascii -P-cbou -rLL=200n", page});
        QCOMPARE(manual.err, "");
        const auto complete = [&](const QString& words) {
            return runProgram("bash", {"-c",
                                       "source \"$0\"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                                       "_queuescope; echo \"${COMPREPLY[@]} \"",
                                       m_usr + "share/bash-completion/completions/queuescope", words})
                .out;
        };
        QCOMPARE(complete("queuescope sn"), "snapshot \n");
        QCOMPARE(complete("queuescope check --format p"), "prometheus \n");
        int options = 0;
        for (const auto& usage :
             QRegularExpression(R"(\n  queuescope (\w*)(.*))").globalMatch(runQueuescope({"--help"}).out)) {
            for (const auto& option : QRegularExpression("--[a-z-]+").globalMatch(usage.captured(2))) {
                QS_CONTAINS(manual.out, option.captured());
                QS_CONTAINS(complete(say("queuescope %1 --", usage.captured(1))), option.captured() + ' ');
                ++options;
            }
        }
        QVERIFY(options > 20);
    }
};

QS_SUITE(PackageTest)
#include "tst_Package.moc"
