#pragma once

#include <QString>

namespace qs {

/// Indents JSON, keeping its numbers and the order of its keys. Any other text stays as it is.
QString indentPayload(const QString& payload);

} // namespace qs
