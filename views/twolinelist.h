#pragma once

#include "models/rules/finding.h"

#include <QListWidget>

namespace qs {

/// A list whose rows have a title, and a muted line beneath it.
class TwoLineList : public QListWidget
{
public:
    struct Line {
        QString title;
        QString detail;
        std::optional<Health> health;
    };

    explicit TwoLineList(const QString& name);

    /// The current row keeps its number.
    void setLines(const std::vector<Line>& lines, const QString& whenEmpty);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_whenEmpty;
};

} // namespace qs
