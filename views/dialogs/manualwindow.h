#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace qs {

/// The manual, which is compiled into the program.
class ManualWindow : public QDialog
{
    Q_OBJECT
public:
    /// Shows it at "PAGE.md", at "PAGE.md#HEADING", or at "#HEADING" on whichever page has that.
    static void openAt(QWidget* from, const QString& place);

private:
    explicit ManualWindow(QWidget* parent);
    void showPage(const QString& page, const QString& heading);
    void go(const QString& place);

    QListWidget* m_pages;
    QTextBrowser* m_text;
    QString m_page;
};

} // namespace qs
