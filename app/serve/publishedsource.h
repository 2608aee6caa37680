#pragma once

#include "models/monitor/fleet.h"

namespace qs {

/// A message, encoded once for all the clients that ask for it.
struct EncodedMessage {
    QByteArray plain;
    QByteArray deflated;

    explicit EncodedMessage(const QByteArray& json);
};

/// One source as the API gives it out.
class PublishedSource : public QObject
{
public:
    PublishedSource(const Fleet& fleet, const SourceView& monitor, bool isPublic);

    const SourceView& monitor() const { return m_monitor; }
    const ListedSource& listed() const { return m_listed; }
    const EncodedMessage& live();
    const EncodedMessage& past();

private:
    void noteChange();

    const Fleet& m_fleet;
    const SourceView& m_monitor;
    ListedSource m_listed;
    /// What tells whether the other parts of its state have changed.
    OnCallState m_onCall;
    QString m_pastStamp;
    std::optional<EncodedMessage> m_live;
    std::optional<EncodedMessage> m_past;
};

} // namespace qs
