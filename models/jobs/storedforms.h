#pragma once

#include <QStringList>

namespace qs {

/// The ways in which a text may be stored: as it is, and as the usual writers of JSON and Symfony escape it. Compare
/// them in any case of the ASCII letters; other letters come in their usual cases, since an escape hides the letter.
QStringList storedFormsOf(const QString& text);

} // namespace qs
