#pragma once

#include "views/theme.h"

#include <QTextEdit>

class QBoxLayout;

namespace qs {

/// A rounded box with a heading, beside which buttons can stand.
class IncidentCard : public QWidget
{
public:
    explicit IncidentCard(const QString& heading = {});

    void setHeading(const QString& heading);
    void addToHeading(QWidget* widget);
    QBoxLayout* body() const { return m_body; }
    /// Draws a stripe of the accent colour down its side.
    void setStressed(bool isStressed);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_heading;
    QBoxLayout* m_top;
    QBoxLayout* m_body;
    bool m_isStressed = false;
};

/// Rich text that is as tall as its content, and keeps the reader's selection while that changes.
class GrowingText : public QTextEdit
{
public:
    explicit GrowingText(const QString& name);

    void display(const QString& html);

protected:
    void wheelEvent(QWheelEvent* event) override;

private:
    QString m_shownHtml;
};

/// Plain text that wraps and can be selected, and never widens its column.
QLabel* wrappingLabel(TextStyle style = TextStyle::Body);
/// Hides the label while there is no text.
void showText(QLabel& label, const QString& text);
QFont scaledFont(const QFont& font, double factor, QFont::Weight weight = QFont::Normal);

} // namespace qs
