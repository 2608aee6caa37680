#pragma once

#include <QString>

namespace qs {

/// An error's first line, with its ids, numbers and addresses replaced by "…", so that like errors are equal.
QString errorPatternOf(const QString& error);

} // namespace qs
