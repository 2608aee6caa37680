#pragma once

#include <QStringList>

#include <functional>

namespace qs {

/// Shortens each name with `elide`. Names that would then look alike lose what they share instead.
QStringList elideApart(const QStringList& names, const std::function<QString(const QString&)>& elide);

} // namespace qs
