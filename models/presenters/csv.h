#pragma once

#include <QString>

namespace qs {

/// Quoted, and with an apostrophe before anything that a spreadsheet would run as a formula.
QString csvField(const QString& text);

} // namespace qs
