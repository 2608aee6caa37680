#pragma once

#include <QFrame>

class QPushButton;

namespace qs {

class ElidedLabel;

/// Leads through the demo. It is hidden until it has something to say.
class GuideBar : public QFrame
{
    Q_OBJECT
public:
    GuideBar();

    /// With no label for the button, there is nothing to go on to. With a page, it offers the way there.
    void guide(const QString& title, const QString& text, const QString& button, const QString& page);

signals:
    void advanced();
    void pageWanted(const QString& name);

private:
    ElidedLabel* m_title;
    ElidedLabel* m_text;
    QPushButton* m_show;
    QPushButton* m_next;
    QString m_page;
};

} // namespace qs
