#pragma once

#include "models/alerts/verdict.h"

#include <QColor>
#include <QIcon>
#include <QLabel>

namespace qs {

enum class ThemeKind { Light, Dark };

struct Theme {
    QColor window;
    QColor surface;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor healthy;
    QColor warning;
    QColor critical;
    QColor violet;
    QColor teal;

    /// The theme that the application's palette was made from.
    static const Theme& current();

    QColor colorOf(Health health) const;
    /// The surface with a little of a colour mixed in.
    QColor tinted(const QColor& color, float share) const;
};

ThemeKind currentThemeKind();
void applyTheme(ThemeKind kind);
/// A file in resources/, with the current theme's colours in place of @text, @surface and so on.
QString themedResource(const QString& file);

/// Each state has its own shape, so that colour is never the only signal.
void paintHealth(QPainter& painter, const QRectF& box, Health health);
QIcon healthIcon(Health health);
QIcon applicationIcon();

enum class TextStyle { Body, Muted, Heading, Title, Problem };

/// Also keeps the label from ever taking its text for markup.
void styleLabel(QLabel& label, TextStyle style);
QLabel* plainLabel(const QString& text = {}, TextStyle style = TextStyle::Body);

} // namespace qs
