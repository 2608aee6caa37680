#pragma once

#include <QJsonObject>

namespace qs {

/// Masks the messages and statements in what a release up to 0.2 has stored or sends: an alert, notices, an entry of
/// the journal, an answer of `serve`. Names, ids and Queuescope's own SQL stay as they are.
QJsonObject maskOlderText(QJsonObject json);

} // namespace qs
