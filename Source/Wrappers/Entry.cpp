#include "Editor/Editor.h"

namespace sincere
{
namespace
{
class ProcessorWithEditor final : public Processor
{
public:
    bool hasEditor() const override { return true; }
    juce::AudioProcessorEditor* createEditor() override { return new Editor (*this); }
};
} // namespace
} // namespace sincere

juce::AudioProcessor* JUCE_CALLTYPE createPluginFilter()
{
    return new sincere::ProcessorWithEditor;
}
