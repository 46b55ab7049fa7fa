#include "Files/Audio/Capture.h"

#include "Files/Text.h"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

namespace sincere
{
namespace
{
RawFormat formatInSigmf (const nlohmann::json& description, const std::filesystem::path& path)
{
    const auto& global = description.at ("global");
    const std::string datatype = global.at ("core:datatype");
    auto format = rawFormatNamed (datatype);
    if (! format)
        throw FileError (path, "its datatype, " + datatype + ", is not read; signed, float and 8-bit samples are");

    constexpr auto highestRateHz = 2e9;
    const auto rateHz = global.value ("core:sample_rate", 0.0);
    if (rateHz < 1.0 || rateHz > highestRateHz)
        throw FileError (path, "states no usable core:sample_rate; give the data file with --raw and --raw-rate");
    if (global.value ("core:num_channels", 1) != 1)
        throw FileError (path, "holds several receivers' channels, and only one can be read");

    auto isPlain = ! global.contains ("core:dataset") && global.value ("core:trailing_bytes", 0) == 0;
    for (const auto& capture : description.value ("captures", nlohmann::json::array()))
        isPlain = isPlain && capture.value ("core:header_bytes", 0) == 0;
    if (! isPlain)
        throw FileError (path,
                         "describes a non-conforming dataset, with more than samples in it; give that file itself");

    format->sampleRateHz = static_cast<int> (std::lround (rateHz));
    return *format;
}
} // namespace

std::optional<RawFormat> rawFormatNamed (const std::string& text)
{
    static const std::map<std::string, SampleFormat> types {
        { "U8", SampleFormat::pcm8 },     { "I8", SampleFormat::pcm8 },    { "S8", SampleFormat::pcm8 },
        { "I16", SampleFormat::pcm16 },   { "S16", SampleFormat::pcm16 },  { "I32", SampleFormat::pcm32 },
        { "F32", SampleFormat::float32 }, { "F64", SampleFormat::float64 }
    };

    // Complex or real, then the type, then the byte order.
    auto name = upperCased (text);
    const auto isComplex = name.starts_with ('C'), isBigEndian = name.ends_with ("_BE");
    if (isBigEndian || name.ends_with ("_LE"))
        name.resize (name.size() - 3);
    const auto type = isComplex || name.starts_with ('R') ? types.find (name.substr (1)) : types.end();
    if (type == types.end())
        return std::nullopt;
    return RawFormat { .samples = type->second,
                       .isUnsigned = type->first == "U8",
                       .isBigEndian = isBigEndian,
                       .channels = isComplex ? 2 : 1 };
}

std::unique_ptr<Decoder> openRawCapture (const InputPath& input, AudioInfo& info, const RawFormat& format)
{
    openInputFile (input.path);
    return openPlainDecoder (std::make_unique<BinaryFile> (input.path, BinaryFile::Access::read, input.name), info,
                             format);
}

bool isSigmf (const std::filesystem::path& path)
{
    return isAnyOf (upperCasedExtension (path), { ".SIGMF-META", ".SIGMF-DATA" });
}

std::vector<std::filesystem::path> filesOfRecording (const std::filesystem::path& path)
{
    if (! isSigmf (path))
        return { path };
    const auto isUpperCase = path.extension() == upperCasedExtension (path);
    const auto sibling = [&] (const std::string& extension)
    { return std::filesystem::path (path).replace_extension (isUpperCase ? upperCased (extension) : extension); };
    return { sibling (".sigmf-meta"), sibling (".sigmf-data") };
}

std::unique_ptr<Decoder> openSigmf (const std::filesystem::path& path, AudioInfo& info)
{
    const auto files = filesOfRecording (path);
    const auto &description = files.front(), &data = files.back();
    try
    {
        return openRawCapture ({ data, data }, info,
                               formatInSigmf (nlohmann::json::parse (openInputFile (description)), description));
    }
    catch (const nlohmann::json::exception& error)
    {
        throw FileError (description, textOf ("is not valid SigMF: ", error.what()));
    }
}

void refuseIfNamedLikeCapture (const std::filesystem::path& path)
{
    const auto extension = upperCasedExtension (path);
    if (extension == ".SIGMF")
        throw FileError (path, "is a SigMF archive; unpack it with tar, and give the .sigmf-meta file");
    if (isAnyOf (extension, { ".CU8", ".CS8", ".CS16", ".CF32", ".CFILE", ".IQ", ".RAW" }))
        throw FileError (path, "has no header; for I/Q, bounce it with --raw FORMAT --raw-rate HZ --iq");
}
} // namespace sincere
