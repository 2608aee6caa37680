#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace qs {

class ConfigEditor;
class SecretField;

/// Sets where `serve` listens and is reached, and its tokens.
class ServeDialog : public QDialog
{
public:
    ServeDialog(Fleet& fleet, QWidget* parent);

    void accept() override;

private:
    struct Token {
        QString key;
        Secret saved;
        SecretField* field;
    };

    void addToken(const QString& key, const QString& label, const QString& opens, const Secret& saved);
    void copy(const SecretField& field);
    void showAdvice();
    /// The keys that are no secrets, where they were changed, as TOML; empty for one to take out.
    QList<std::pair<QString, QString>> changedKeys() const;

    Fleet& m_fleet;
    ServeSettings m_before;
    QFormLayout* m_form;
    QLineEdit* m_listen;
    QLineEdit* m_address;
    QLineEdit* m_certificate;
    QLineEdit* m_key;
    QCheckBox* m_wall;
    QLabel* m_advice;
    QLabel* m_result;
    std::vector<Token> m_tokens;
    /// The last token that went to the clipboard, for each field.
    QHash<const SecretField*, QString> m_copied;
    std::unique_ptr<Thread> m_fetch;
};

} // namespace qs
