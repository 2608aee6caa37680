#include "models/jobs/jobmasking.h"

#include "models/text/secrets.h"

namespace qs {

/// A library that keeps both in one column has them split at the first line break, which may be inside a secret.
static QString maskedStack(const JobAttempt& stored, const QString& maskedError)
{
    const QString whole = maskSecrets(stored.error + '\n' + stored.stack);
    const QString head = maskedError + '\n';
    return maskSecrets(whole.sliced(std::ranges::mismatch(whole, head).in1 - whole.begin()));
}

JobDetail maskedDetail(const JobDetail& stored)
{
    JobDetail detail = stored;
    bool hasSecrets = false;
    const auto replace = [&](QString& text, const QString& masked) {
        hasSecrets = hasSecrets || masked != text;
        text = masked;
    };
    replace(detail.job.error, maskSecrets(stored.job.error));
    replace(detail.job.payload, maskSecrets(stored.job.payload));
    for (JobAttempt& attempt : detail.attempts) {
        const QString error = maskSecrets(attempt.error);
        if (!attempt.stack.isEmpty())
            replace(attempt.stack, maskedStack(attempt, error));
        replace(attempt.error, error);
    }
    for (JobFact& fact : detail.facts)
        replace(fact.value, maskSecrets(fact.value));
    if (hasSecrets && !stored.job.payload.isNull())
        detail.revealed = std::make_shared<JobDetail>(stored);
    return detail;
}

} // namespace qs
