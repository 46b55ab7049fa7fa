#include "Files/Audio/Id3.h"

#include <memory>
#include <mpg123.h>
#include <span>

namespace sincere
{
std::vector<Tag> tagsInId3 (std::string_view bytes)
{
    // libmpg123 reads the tag on its way to the first frame, which never comes.
    const std::unique_ptr<mpg123_handle, void (*) (mpg123_handle*)> handle (mpg123_new (nullptr, nullptr),
                                                                            mpg123_delete);
    mpg123_param (handle.get(), MPG123_ADD_FLAGS, MPG123_QUIET, 0.0);
    mpg123_open_feed (handle.get());
    mpg123_feed (handle.get(), reinterpret_cast<const unsigned char*> (bytes.data()), bytes.size());
    mpg123_getformat (handle.get(), nullptr, nullptr, nullptr);

    mpg123_id3v2* parsed = nullptr;
    mpg123_id3 (handle.get(), nullptr, &parsed);
    if (parsed == nullptr)
        return {};

    std::vector<Tag> tags;
    const auto add = [&] (std::string_view name, const mpg123_text& frame)
    {
        if (frame.text.fill > 1)
            tags.push_back (tagFromId3 (name, frame.text.p));
    };
    for (const auto& frame : std::span (parsed->text, parsed->texts))
        add ({ frame.id, sizeof frame.id }, frame);
    for (const auto frames :
         { std::span (parsed->extra, parsed->extras), std::span (parsed->comment_list, parsed->comments) })
        for (const auto& frame : frames)
            add (frame.description.fill > 1 ? frame.description.p : "COMMENT", frame);
    return tags;
}
} // namespace sincere
