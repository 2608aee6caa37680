#pragma once

#include <QString>

namespace qs {

/// Replaces each secret with "***": the value of a key that names one, in JSON, PHP's serialize(), YAML, a URL, a
/// printed object or a sentence; a password in a URL; and a key of a well-known form. The text may end in the middle of
/// a secret but must not begin there. It takes linear time, and a second call changes nothing.
QString maskSecrets(const QString& text);

} // namespace qs
