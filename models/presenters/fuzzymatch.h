#pragma once

#include <QString>

#include <optional>

namespace qs {

/// How well typed words fit a title, the higher the better; empty if one does not. A word fits where its letters stand
/// in the title in order, or where it is part of the context. Case is ignored.
std::optional<int> fuzzyScore(const QString& typed, const QString& title, const QString& context = {});

} // namespace qs
