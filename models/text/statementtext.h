#pragma once

#include <QString>

namespace qs {

enum class Quoting {
    /// Names in double quotes, strings in single ones or between dollar signs.
    Standard,
    /// Names in backticks, strings in either kind of quote.
    Backticks,
};

/// Another session's statement, with "?" for each string and number, and without its comments. It may be cut off
/// anywhere.
QString withoutLiterals(const QString& statement, Quoting quoting);
/// Where it is not known which store ran it.
QString withoutLiterals(const QString& statement);

/// The same for a statement without literals as a session and as a server's statistics spell it, though one be cut off.
QString statementKey(const QString& statement);

} // namespace qs
