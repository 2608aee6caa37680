#include "app/serve/webwall.h"

#include "models/figures/clock.h"
#include "views/theme.h"

#include <QBuffer>
#include <QUrlQuery>

namespace qs {

static constexpr QSize screenShapes[]{{1920, 1080}, {1728, 1080}, {1440, 1080}, {2520, 1080}, {1080, 1920}};

WebWall::WebWall(const Fleet& publicFleet) : m_fleet(publicFleet)
{
    applyTheme(ThemeKind::Dark);
}

QHttpServerResponse WebWall::page(HttpStatus status)
{
    // Old televisions know no hashes in a policy, and a dashboard may put the wall in a frame.
    return respond("text/html; charset=utf-8", themedResource("wall.html").toUtf8(), status, {},
                   "default-src 'none'; img-src blob: data:; connect-src 'self'; script-src 'unsafe-inline'; "
                   "style-src 'unsafe-inline'");
}

QHttpServerResponse WebWall::picture(const QHttpServerRequest& request)
{
    const double asked = request.query().queryItemValue("ratio").toDouble();
    const QSize size = std::ranges::min(screenShapes, {}, [ratio = asked > 0 ? asked : 16.0 / 9](QSize shape) {
        return std::abs(static_cast<double>(shape.width()) / shape.height() - ratio);
    });
    Screen& screen = m_screens[size.width()];
    if (!screen.widget) {
        screen.widget = std::make_unique<WallScreen>(m_fleet);
        screen.widget->setAttribute(Qt::WA_DontShowOnScreen);
        screen.widget->setFixedSize(size);
        screen.widget->show();
    }
    if (screen.png.isEmpty() || steadyNow() - screen.drawnAt > 1500ms) {
        QBuffer png;
        // Qt takes the quality for how little to compress, and this is several times as quick.
        screen.widget->grab().save(&png, "PNG", 80);
        screen.png = png.data();
        screen.drawnAt = steadyNow();
    }
    return respond("image/png", screen.png);
}

} // namespace qs
