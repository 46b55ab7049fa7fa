#include "App/Views/DevicePanel.h"

#include "App/Views/Layout.h"

namespace sincere
{
namespace
{
constexpr int panelPadding = 12, rowGap = 6;

void offer (juce::ComboBox& box, const juce::StringArray& choices, int chosen, std::function<void (int)> choose)
{
    box.clear (juce::dontSendNotification);
    box.addItemList (choices, 1);
    box.setSelectedItemIndex (chosen, juce::dontSendNotification);
    if (chosen < 0)
        box.setText ("None", juce::dontSendNotification);
    box.setEnabled (! choices.isEmpty());
    box.onChange = [&box, chosenNow = std::move (choose)] { chosenNow (box.getSelectedItemIndex()); };
}
} // namespace

DevicePanel::DevicePanel (Studio& shown) : studio (shown)
{
    setTitle ("Audio settings");
    for (auto* row : rows)
    {
        row->setTitle (row->getName());
        addAndMakeVisible (row);
    }
    buffer.setTooltip ("Smaller buffers answer sooner; larger ones are safer from dropouts.");
    folder.onClick = [this] { onChooseFolder(); };
    reconnect.onClick = [this] { studio.reconnect(); };

    studio.devices().addChangeListener (this);
    setSize (420, static_cast<int> (rows.size()) * (Look::fieldHeight + rowGap) - rowGap + 2 * panelPadding);
    refresh();
}

DevicePanel::~DevicePanel()
{
    studio.devices().removeChangeListener (this);
}

void DevicePanel::refresh()
{
    offerDrivers();
    offerDevices (input, true);
    offerChannels (inputChannels, true);
    offerDevices (output, false);
    offerChannels (outputChannels, false);
    offerRatesAndBuffers();
    folder.setButtonText ("Record into " + studio.recordingFolder().getFullPathName());
}

void DevicePanel::offerDrivers()
{
    juce::StringArray names;
    for (const auto* type : studio.devices().getAvailableDeviceTypes())
        names.add (type->getTypeName());
    offer (driver, names, names.indexOf (studio.devices().getCurrentAudioDeviceType()),
           [this, names] (int index) { studio.devices().setCurrentAudioDeviceType (names[index], true); });
}

void DevicePanel::offerDevices (juce::ComboBox& box, bool inputs)
{
    const auto member = inputs ? &Setup::inputDeviceName : &Setup::outputDeviceName;
    const auto* type = studio.devices().getCurrentDeviceTypeObject();
    const auto names = type != nullptr ? type->getDeviceNames (inputs) : juce::StringArray();
    const auto isOpen = studio.devices().getCurrentAudioDevice() != nullptr;
    const auto isOneDevice = type != nullptr && ! type->hasSeparateInputsAndOutputs();

    auto choices = names;
    choices.insert (0, "None");
    offer (box, choices, isOpen ? names.indexOf (studio.devices().getAudioDeviceSetup().*member) + 1 : 0,
           [this, names, member, inputs, isOneDevice] (int index)
           {
               change (
                   [&] (Setup& setup)
                   {
                       setup.*member = names[index - 1];
                       if (isOneDevice)
                           setup.inputDeviceName = setup.outputDeviceName = names[index - 1];
                       (inputs ? setup.useDefaultInputChannels : setup.useDefaultOutputChannels) = true;
                   });
           });
}

void DevicePanel::offerChannels (juce::ComboBox& box, bool inputs)
{
    auto* device = studio.devices().getCurrentAudioDevice();
    if (device == nullptr)
        return offer (box, {}, -1, {});

    const auto count = (inputs ? device->getInputChannelNames() : device->getOutputChannelNames()).size();
    juce::StringArray choices;
    juce::Array<juce::BigInteger> masks;
    for (const auto width : { 2, 1 })
    {
        for (int first = 0; first + width <= count; first += width)
        {
            choices.add (juce::String (first + 1) + (width == 2 ? " and " + juce::String (first + 2) : ", mono"));
            masks.add (juce::BigInteger (width == 2 ? 3 : 1) << first);
        }
    }

    offer (box, choices, masks.indexOf (inputs ? device->getActiveInputChannels() : device->getActiveOutputChannels()),
           [this, masks, inputs] (int index)
           {
               change (
                   [&] (Setup& setup)
                   {
                       (inputs ? setup.inputChannels : setup.outputChannels) = masks[index];
                       (inputs ? setup.useDefaultInputChannels : setup.useDefaultOutputChannels) = false;
                   });
           });
}

void DevicePanel::offerRatesAndBuffers()
{
    auto* device = studio.devices().getCurrentAudioDevice();
    const auto rates = device != nullptr ? device->getAvailableSampleRates() : juce::Array<double>();
    const auto sizes = device != nullptr ? device->getAvailableBufferSizes() : juce::Array<int>();
    const auto current = studio.devices().getAudioDeviceSetup();

    juce::StringArray rateNames, sizeNames;
    for (const auto rateHz : rates)
        rateNames.add (juce::String (juce::roundToInt (rateHz)) + " Hz");
    for (const auto size : sizes)
        sizeNames.add (juce::String (size) + " samples, " + juce::String (1000.0 * size / current.sampleRate, 1)
                       + " ms");

    offer (rate, rateNames, rates.indexOf (current.sampleRate),
           [this, rates] (int index) { change ([&] (Setup& setup) { setup.sampleRate = rates[index]; }); });
    offer (buffer, sizeNames, sizes.indexOf (current.bufferSize),
           [this, sizes] (int index) { change ([&] (Setup& setup) { setup.bufferSize = sizes[index]; }); });
}

void DevicePanel::change (const std::function<void (Setup&)>& edit)
{
    auto setup = studio.devices().getAudioDeviceSetup();
    edit (setup);
    const auto error = studio.devices().setAudioDeviceSetup (setup, true).trim();
    studio.announce ({ error.isEmpty() ? error : "The device could not be opened: " + error, true });
    studio.devices().sendChangeMessage();
}

void DevicePanel::paint (juce::Graphics& g)
{
    paintFloatingPanel (g, *this);
}

void DevicePanel::resized()
{
    auto bounds = getLocalBounds().reduced (panelPadding).withTrimmedBottom (-rowGap);
    for (auto* row : rows)
        row->setBounds (bounds.removeFromTop (Look::fieldHeight + rowGap).withTrimmedBottom (rowGap));
}
} // namespace sincere
