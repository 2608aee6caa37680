#include "tests/scorecard/recording.h"

#include "models/remote/samplefields.h"
#include "tests/support/programs.h"

#include <QCborValue>
#include <QFile>

namespace qs::test {

QS_JSON_FIELDS(Recording, length, interval, sql, samples)

static QString recordingPath(const QString& caseId)
{
    return sourcePath("tests/scorecard/recordings/" + caseId);
}

QByteArray encodeRecording(const Recording& recording)
{
    return qCompress(QCborValue::fromJsonValue(encodeValue(recording)).toCbor(QCborValue::UseFloat), 9);
}

Recording decodeRecording(const QByteArray& bytes)
{
    return decodeValue<Recording>(QCborValue::fromCbor(qUncompress(bytes)).toJsonValue());
}

void saveRecording(const QString& caseId, const Recording& recording)
{
    writeFile(recordingPath(caseId), encodeRecording(recording));
}

Recording loadRecording(const QString& caseId)
{
    QFile file(recordingPath(caseId));
    if (!file.open(QIODevice::ReadOnly))
        throw Error("no recording; run packaging/test --scorecard record " + caseId);
    return decodeRecording(file.readAll());
}

} // namespace qs::test
