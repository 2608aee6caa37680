#pragma once

#include "views/theme.h"

namespace qs {

/// Plain text that gives way with an ellipsis instead of widening the window. The tooltip has all of it.
class ElidedLabel : public QLabel
{
public:
    explicit ElidedLabel(TextStyle style, int mostLines = 1);

    void setFullText(const QString& text);
    void setMostLines(int lines);
    const QString& fullText() const { return m_fullText; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void elide();

    int m_mostLines;
    QString m_fullText;
};

} // namespace qs
