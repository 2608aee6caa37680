#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>

namespace qs {

/// Lists where notices go, and sends a test to each.
class NoticesDialog : public QDialog
{
public:
    /// The fleet must send notices.
    NoticesDialog(const Fleet& fleet, QWidget* parent);
};

} // namespace qs
