#include "views/dialogs/secretfield.h"

#include "models/figures/format.h"
#include "models/monitor/savedsecrets.h"
#include "views/dialogs/dialogparts.h"

#include <QComboBox>
#include <QGridLayout>
#include <QRegularExpression>

namespace qs {

static bool isVariableName(const QString& text)
{
    static const QRegularExpression name("^[A-Za-z_][A-Za-z0-9_]*$");
    // A key that is pasted into the wrong field would reach the file.
    static const QRegularExpression key(R"(^(?=.*\d)[A-Za-z0-9]{16,}$)");
    return name.match(text).hasMatch() && !key.match(text).hasMatch();
}

SecretField::SecretField(const QString& name)
    : m_storage(new QComboBox), m_value(hintedField(name, {})), m_variable(hintedField(name + " variable", {})),
      m_note(hintLabel({}))
{
    setObjectName(name);
    m_storage->setObjectName(name + " storage");
    m_storage->addItems({"In the keychain", "In a variable"});
    m_value->setEchoMode(QLineEdit::Password);
    m_note->setObjectName(name + " note");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setVerticalSpacing(3);
    layout->addWidget(m_storage, 0, 0);
    layout->addWidget(m_value, 0, 1);
    layout->addWidget(m_variable, 0, 1);
    layout->addWidget(m_note, 1, 0, 1, 2);
    layout->setColumnStretch(1, 1);
    connect(m_storage, &QComboBox::currentIndexChanged, this, [this] {
        if (storage() == Variable && m_variable->text().isEmpty())
            m_variable->setText(m_proposedVariable);
        refresh();
    });
    for (const QLineEdit* field : {m_value, m_variable})
        connect(field, &QLineEdit::textChanged, this, &SecretField::refresh);
}

void SecretField::describe(const QString& label, const QString& example, const QString& variable)
{
    if (m_saved.variable.isEmpty() && !m_proposedVariable.isEmpty() && m_variable->text() == m_proposedVariable)
        m_variable->setText(variable);
    m_label = label;
    m_example = example;
    m_proposedVariable = variable;
    m_storage->setAccessibleName(label + ": where it is kept");
    m_value->setAccessibleName(label);
    m_variable->setAccessibleName(label + ": environment variable");
    m_variable->setPlaceholderText("The variable's name, such as " + variable);
    refresh();
}

void SecretField::showSaved(const Secret& saved)
{
    m_saved = saved;
    const bool isInFile = saved.keychainEntry.isEmpty() && !saved.text.isEmpty();
    m_storage->removeItem(ConfigFile);
    if (isInFile)
        m_storage->addItem("In the config file");
    m_value->clear();
    m_variable->setText(saved.variable);
    m_storage->setCurrentIndex(isInFile ? ConfigFile : saved.variable.isEmpty() ? Keychain : Variable);
    refresh();
}

void SecretField::setValue(const QString& value)
{
    if (storage() == ConfigFile)
        m_storage->setCurrentIndex(Keychain);
    if (storage() == Variable && m_variable->text().isEmpty())
        m_variable->setText(m_proposedVariable);
    m_value->setText(value);
}

QString SecretField::newValue() const
{
    return m_value->text().trimmed();
}

SecretField::Storage SecretField::storage() const
{
    return static_cast<Storage>(m_storage->currentIndex());
}

bool SecretField::isEmpty() const
{
    if (storage() == Variable)
        return m_variable->text().trimmed().isEmpty();
    return newValue().isEmpty() && m_saved.text.isEmpty() && m_saved.keychainEntry.isEmpty();
}

Secret SecretField::secret() const
{
    if (isEmpty())
        return {};
    if (storage() == Variable) {
        const QString name = m_variable->text().trimmed();
        if (!isVariableName(name))
            throw Error(say("%1: expected the name of an environment variable, such as %2, and not its value", m_label,
                            m_proposedVariable));
        return {.variable = name};
    }
    if (storage() == ConfigFile || (newValue().isEmpty() && !m_saved.keychainEntry.isEmpty()))
        return m_saved;
    return newKeychainSecret(objectName(), newValue().isEmpty() ? m_saved.text : newValue());
}

void SecretField::refresh()
{
    const bool isKept = !m_saved.keychainEntry.isEmpty() || !m_saved.text.isEmpty();
    m_value->setVisible(storage() != Variable);
    m_value->setEnabled(storage() == Keychain);
    m_value->setPlaceholderText(storage() == ConfigFile ? "Choose the keychain to move it there"
                                : isKept                ? "Saved; type to replace it"
                                                        : m_example);
    m_variable->setVisible(storage() == Variable);

    const QString name = m_variable->text().trimmed();
    const bool isUnset =
        storage() == Variable && isVariableName(name) && qEnvironmentVariableIsEmpty(qUtf8Printable(name));
    m_note->setText(say("%1 is not set for this window. Set it where serve or the window starts; serve's systemd unit "
                        "reads ~/.config/queuescope/environment.",
                        name));
    m_note->setVisible(isUnset);
    emit changed();
}

} // namespace qs
