-- Makes an Ardour session in which a stereo track plays through Sincere, and a preset for it.
-- Arguments: VST3 or LV2, the session's folder, its length in samples, and Sincere's state as JSON.
local format, folder, samples, state = arg[1], arg[2], tonumber(arg[3]), arg[4]
local home, lv2Uri = os.getenv("HOME"), "https://sincere.invalid/lv2/sincere"

local function write(path, contents)
    local file = assert(io.open(path, "wb"))
    file:write(contents)
    file:close()
end

-- JUCE's text for binary data: the size, a dot, and six bits a letter from the lowest up.
local function juceText(data)
    local alphabet = ".ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+"
    local letters = {}
    for bit = 0, #data * 8 - 1, 6 do
        local index = (string.unpack("<I2", data .. "\0", bit // 8 + 1) >> bit % 8 & 63) + 1
        letters[#letters + 1] = alphabet:sub(index, index)
    end
    return #data .. "." .. table.concat(letters)
end

local function writeLv2Preset()
    write(home .. "/lv2/test.lv2/manifest.ttl", ([[
<urn:sincere:test> a <http://lv2plug.in/ns/ext/presets#Preset> ;
    <http://lv2plug.in/ns/lv2core#appliesTo> <%s> ;
    <http://www.w3.org/2000/01/rdf-schema#label> "test" ;
    <http://lv2plug.in/ns/ext/state#state> [ <%s:StateString> "%s" ] .
]]):format(lv2Uri, lv2Uri, juceText(state)))
end

local function writeVst3Preset(classId)
    local headerBytes = 48
    write(home .. "/state.vstpreset",
          string.pack("<c4i4c32i8", "VST3", 1, classId, headerBytes + #state) .. state
              .. string.pack("<c4i4c4i8i8", "List", 1, "Comp", headerBytes, #state))
end

if format == "LV2" then
    writeLv2Preset()
end

AudioEngine:set_backend("None (Dummy)", "", "")
local session = assert(create_session(folder, "test", 48000))
local last = ARDOUR.PresentationInfo.max_order
local track = session:new_audio_track(2, 2, nil, 1, "input", last, ARDOUR.TrackMode.Normal, true):front()
local silence = track:bounce_range(0, samples, ARDOUR.InterThreadInfo(), ARDOUR.LuaAPI.nil_proc(), false, "input")
track:playlist():add_region(silence, Temporal.timepos_t(0), 1, false)

local processor = ARDOUR.LuaAPI.new_plugin(session, "Sincere", ARDOUR.PluginType[format], "")
assert(not processor:isnil(), "Ardour did not find the plug-in")
assert(track:add_processor_by_index(processor, 0, nil, true) == 0)
local plugin = processor:to_insert():plugin(0)
if format == "LV2" then
    assert(plugin:load_preset(plugin:preset_by_label("test")), "Ardour did not load the preset")
else
    writeVst3Preset(plugin:unique_id())
end
sleep(1)
session:save_state("", false, false, false, false, false)
close_session()
