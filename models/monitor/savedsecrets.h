#pragma once

#include "models/config/configeditor.h"
#include "models/threads/thread.h"

namespace qs {

class Fleet;

/// Fills in what the keychain holds for webhooks and tokens, or why it gave nothing. It waits for the keychain.
Config withKeychainSecrets(Config config);
/// The same for these, without waiting.
[[nodiscard]] std::unique_ptr<Thread> requestSecrets(std::vector<Webhook> webhooks,
                                                     std::function<void(const std::vector<Webhook>&)> answer);
[[nodiscard]] std::unique_ptr<Thread> requestSecret(Secret secret, std::function<void(const Secret&)> answer);

/// A secret that saveWithSecrets() will put in the keychain, under a new entry that starts with the label.
Secret newKeychainSecret(const QString& label, const QString& text);
/// 48 hexadecimal digits from the system's generator.
QString newToken();

/// Puts those of the secrets that are new in the keychain, edits the config file, and has the fleet adopt it. Entries
/// that the file no longer names are then deleted. `done` gets what went wrong, if anything, in which case the file is
/// as it was.
void saveWithSecrets(Fleet& fleet, std::vector<Secret> secrets, const std::function<void(ConfigEditor&)>& edit,
                     QObject* context, const std::function<void(const QString&)>& done);

} // namespace qs
