#pragma once

#include "models/config/noticesettings.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace qs {

/// Takes a secret for the keychain, or the name of the environment variable that holds it.
class SecretField : public QWidget
{
    Q_OBJECT
public:
    /// The name starts those of its controls, and of its keychain entries.
    explicit SecretField(const QString& name);

    /// For screen readers and errors, for an empty field, and the variable to propose.
    void describe(const QString& label, const QString& example, const QString& variable);
    void showSaved(const Secret& saved);
    /// Puts a value in. If a variable is chosen, the user has to copy it there.
    void setValue(const QString& value);
    /// What was typed or set, and is not saved yet.
    QString newValue() const;
    /// The saved one if nothing was changed; not set if there is none. Throws an Error for a wrong variable name.
    Secret secret() const;
    bool isEmpty() const;

signals:
    void changed();

private:
    enum Storage { Keychain, Variable, ConfigFile };

    Storage storage() const;
    void refresh();

    Secret m_saved;
    QString m_label;
    QString m_example;
    QString m_proposedVariable;
    QComboBox* m_storage;
    QLineEdit* m_value;
    QLineEdit* m_variable;
    QLabel* m_note;
};

} // namespace qs
