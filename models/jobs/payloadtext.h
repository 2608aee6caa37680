#pragma once

#include <QString>

namespace qs {

/// Replaces the value of every key that looks like a secret, in JSON, YAML or URLs, and in JSON inside a string.
QString maskSecrets(const QString& payload);
/// Indents JSON, keeping its numbers and the order of its keys. Any other text stays as it is.
QString indentPayload(const QString& payload);

} // namespace qs
