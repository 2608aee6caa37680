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
    /// `stored` is the monitor that has its history, and is another for a public one.
    PublishedSource(const Fleet& fleet, const SourceView& monitor, const SourceView& stored);

    const SourceView& stored() const { return m_stored; }
    const ListedSource& listed() const { return m_listed; }
    const EncodedMessage& live();
    const EncodedMessage& past();

private:
    void noteChange();

    const Fleet& m_fleet;
    const SourceView& m_monitor;
    const SourceView& m_stored;
    ListedSource m_listed;
    /// What tells whether the other parts of its state have changed.
    OnCallState m_onCall;
    QString m_pastStamp;
    std::optional<EncodedMessage> m_live;
    std::optional<EncodedMessage> m_past;
};

} // namespace qs
