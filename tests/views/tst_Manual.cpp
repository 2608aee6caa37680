#include "tests/support/suite.h"
#include "views/dialogs/manualwindow.h"

#include <QDir>
#include <QImage>
#include <QRegularExpression>
#include <QTextBrowser>

class ManualTest : public QObject
{
    Q_OBJECT

    static QStringList pages() { return QDir(":/docs").entryList({"*.md"}); }

    static QStringList matchesIn(const QString& text, const QString& pattern)
    {
        QStringList found;
        for (const auto& match : QRegularExpression(pattern).globalMatch(text))
            found += match.captured(1);
        return found;
    }

    static QStringList anchorsIn(const QString& file)
    {
        QStringList anchors;
        for (const QString& heading : matchesIn(readFile(file), "(?m)^#+ (.*)$"))
            anchors += heading.toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-');
        return anchors;
    }

private slots:
    void everyLinkLeadsSomewhere()
    {
        QStringList files{sourcePath("README.md"), sourcePath("CHANGELOG.md")};
        for (const QString& page : pages())
            files += sourcePath("docs/" + page);
        QStringList broken;
        for (const QString& file : std::as_const(files)) {
            for (const QString& link : matchesIn(readFile(file), R"(\]\(([^):]+)\))")) {
                const QString target =
                    link.startsWith('#') ? file : QFileInfo(file).dir().filePath(link.section('#', 0, 0));
                if (!QFile::exists(target) || (link.contains('#') && !anchorsIn(target).contains(link.section('#', 1))))
                    broken += QFileInfo(file).fileName() + ": " + link;
            }
        }
        QCOMPARE(broken.join(", "), "");
    }

    void theReadmeListsEveryPage()
    {
        QVERIFY(!pages().isEmpty());
        for (const QString& page : pages())
            QS_CONTAINS(readFile(sourcePath("README.md")), "(docs/" + page + ')');
    }

    void everyPictureShowsAndFits()
    {
        QWidget window;
        int pictures = 0;
        for (const QString& page : pages()) {
            for (const QString& link : matchesIn(readFile(":/docs/" + page), R"(!\[.*\]\((.+)\))")) {
                ManualWindow::openAt(&window, page);
                const auto* text = window.findChild<QTextBrowser*>("manualText");
                const auto image = text->document()->resource(QTextDocument::ImageResource, link).value<QImage>();
                QVERIFY2(!image.isNull(), qPrintable(link));
                QVERIFY2(image.deviceIndependentSize().width() < text->viewport()->width(), qPrintable(link));
                ++pictures;
            }
        }
        QVERIFY(pictures > 0);
    }
};

QS_SUITE(ManualTest)
#include "tst_Manual.moc"
