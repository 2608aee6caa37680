#pragma once

#include "app/serve/http.h"
#include "views/wall/wallscreen.h"

namespace qs {

/// The wall for a browser: a page that shows pictures of the same WallScreen as the desktop's.
class WebWall
{
public:
    explicit WebWall(const Fleet& publicFleet);

    /// It holds nothing about the sources: only the script that asks for the pictures.
    static QHttpServerResponse page(HttpStatus status);
    QHttpServerResponse picture(const QHttpServerRequest& request);

private:
    /// One for each shape of screen, however many show it.
    struct Screen {
        std::unique_ptr<WallScreen> widget;
        QByteArray png;
        Seconds drawnAt{};
    };

    const Fleet& m_fleet;
    std::map<int, Screen> m_screens;
};

} // namespace qs
