#include "views/dialogs/manualwindow.h"

#include "models/files/files.h"

#include <QBoxLayout>
#include <QDir>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace qs {

static QString manualText(const QString& page)
{
    return fileText(":/docs/" + page);
}

/// No wider than the text, since QTextBrowser does not scale a picture to fit.
static QImage picture(const QUrl& link, qreal pixelRatio)
{
    QImage image(":/docs/" + link.path());
    if (!image.isNull())
        image = image.scaledToWidth(qRound(qMin(image.width(), 750) * pixelRatio), Qt::SmoothTransformation);
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

/// As GitHub makes them, so that the same links work in both.
static QString anchorOf(const QString& heading)
{
    static const QRegularExpression dropped("[^\\w -]");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), m_pages(new QListWidget), m_text(new QTextBrowser)
{
    setWindowTitle("Queuescope manual");
    resize(1080, 660);
    m_pages->setAccessibleName("Pages of the manual");
    m_pages->setFixedWidth(240);
    m_pages->setWordWrap(true);
    m_pages->setSpacing(3);
    for (const QString& page : QDir(":/docs").entryList({"*.md"}))
        (new QListWidgetItem(manualText(page).section('\n', 0, 0).mid(2), m_pages))->setData(Qt::UserRole, page);
    m_pages->sortItems();
    m_text->setObjectName("manualText");
    m_text->setOpenLinks(false);
    m_text->document()->setDocumentMargin(16);
    m_text->document()->setResourceProvider([this](const QUrl& link) { return picture(link, devicePixelRatioF()); });
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(m_pages);
    layout->addWidget(m_text, 1);
    connect(m_pages, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { showPage(item->data(Qt::UserRole).toString(), {}); });
    connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.isRelative())
            go(link.path().isEmpty() ? m_page + link.toString() : link.toString());
    });
}

void ManualWindow::openAt(QWidget* from, const QString& place)
{
    auto* manual = from->window()->findChild<ManualWindow*>();
    manual = manual ? manual : new ManualWindow(from->window());
    manual->show();
    manual->raise();
    manual->go(place);
}

void ManualWindow::go(const QString& place)
{
    const QString wanted = place.section('#', 0, 0);
    const QString heading = place.section('#', 1);
    for (int row = 0; row < m_pages->count(); ++row) {
        const QString page = m_pages->item(row)->data(Qt::UserRole).toString();
        if (wanted.isEmpty() ? manualText(page).contains("# `" + heading + '`') : page == wanted) {
            m_pages->setCurrentRow(row);
            showPage(page, heading);
            return;
        }
    }
}

void ManualWindow::showPage(const QString& page, const QString& heading)
{
    if (std::exchange(m_page, page) != page) {
        m_text->setMarkdown(manualText(page));
        for (QTextFrame* frame : m_text->document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(4);
                format.setBorderCollapse(true);
                format.setBorderBrush(palette().mid());
                format.setBottomMargin(10);
                table->setFormat(format);
            }
        }
    }
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == heading) {
            // From the end, so that the heading comes to the top.
            m_text->moveCursor(QTextCursor::End);
            m_text->setTextCursor(QTextCursor(block));
            return;
        }
    }
}

} // namespace qs
