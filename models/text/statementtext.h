#pragma once

#include "models/figures/dialect.h"

#include <QString>

namespace qs {

/// Another session's statement, with "?" for each string and number, and without its comments. It may be cut off
/// anywhere.
QString withoutLiterals(const QString& statement, Dialect dialect);
/// Where it is not known which store ran it.
QString withoutLiterals(const QString& statement);

} // namespace qs
