#pragma once

#include <QObject>

namespace qs {

/// Keeps the screen saver and the display's sleep away for as long as it lives.
class StayAwake : public QObject
{
public:
    StayAwake();
    ~StayAwake() override;

private:
    std::optional<uint> m_cookie;
};

} // namespace qs
