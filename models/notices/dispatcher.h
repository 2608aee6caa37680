#pragma once

#include "models/config/noticesettings.h"
#include "models/files/files.h"
#include "models/notices/incidentfile.h"
#include "models/notices/linkkeys.h"
#include "models/notices/webrequest.h"

#include <QMap>
#include <QNetworkAccessManager>
#include <QTimer>

#include <functional>
#include <list>
#include <map>

namespace qs {

/// What the window shows of notifications.
struct NoticeState {
    IncidentTracker tracker;
    /// What went wrong last, by webhook; under no name, with the incident file.
    QMap<QString, QString> problems;
};

/// Tracks incidents, and sends each channel the notices that it has not had yet. It blocks on the disk.
class Dispatcher : public QObject
{
public:
    struct Outlets {
        std::function<void(const NoticeState&)> state;
        /// Unset where there is no desktop.
        std::function<void(const QString& title, const QString& text, NoticeStage)> desktop;
    };

    Dispatcher(const NoticeSettings& settings, LinkKeys keys, Outlets outlets);

    /// Ignored while another process tracks that source.
    void track(IncidentTracker::Sighting sighting);
    /// Leaves the source to whichever other process watches it.
    void release(const QString& source);
    void change(const std::function<void(IncidentTracker&)>& apply);
    void setWebhooks(const std::vector<Webhook>& webhooks);
    /// Triggers and resolves a test incident on each of these, without retrying; with none, on the desktop.
    void sendTest(const std::vector<Webhook>& webhooks,
                  const std::function<void(const QString& webhook, const QString& error)>& done);

private:
    struct Channel {
        Webhook webhook;
        bool busy = false;
        Seconds notBefore{};
        Seconds backOff{};
        /// It goes once no request is under way.
        bool isRemoved = false;
    };

    void tick();
    /// Without its secret, it leaves the webhook to a process that has it.
    bool standsBack(const Webhook& webhook);
    void deliverNext(Channel& channel);
    /// The address of an incident, whose key works from now on; empty where no `serve` would answer it.
    QUrl issueLink(const TrackedIncident& incident);
    /// PagerDuty gets a new alert when a warning turns critical, and the old one is then resolved.
    void deliver(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                 const std::function<void(const Delivery&)>& done);
    void send(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
              const std::function<void(const Delivery&)>& done);

    Seconds m_wait;
    QUrl m_serveAddress;
    LinkKeys m_keys;
    Outlets m_outlets;
    std::list<Channel> m_channels;
    IncidentFile m_file;
    ProcessLocks m_locks;
    std::map<QString, IncidentTracker::Sighting> m_sightings;
    QMap<QString, QString> m_problems;
    QNetworkAccessManager m_network;
    QTimer m_timer;
};

} // namespace qs
