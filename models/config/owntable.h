#pragma once

#include "models/config/proposal.h"

namespace qs {

class TomlSection;

/// One column of an UPDATE's SET.
struct Assignment {
    /// As written, and as the catalog has it.
    QString column;
    QString name;
    QString value;
};

/// Throws an Error unless the text is `column = value`, with commas between several.
std::vector<Assignment> parseAssignments(const QString& text);

/// The part of a user's [[system]] that the window edits.
struct OwnTable {
    static constexpr auto retryCondition = "{failed}";

    Proposal description;
    /// Empty if it is looked for in every source.
    QString source;
    /// What a retry sets on a failed row, as after SET; empty if there is no retry.
    QString retry;
    /// It has a retry that is more than one SET, which stays as it is.
    bool hasHandWrittenRetry = false;
    /// It is described for other stores too, or only for those.
    bool isForOtherStores = false;

    static OwnTable read(const TomlSection& system);
    static QString retryStatement(const QString& assignments);

    /// Assignments that would make a failed row ready, as far as the conditions show them; empty if they do not.
    QString proposeRetry() const;
    /// A description with the same counts, which the server refuses if the retry has an unknown column or a wrong type.
    /// Throws an Error if the retry is not well formed.
    Proposal withRetryChecked() const;
};

} // namespace qs
