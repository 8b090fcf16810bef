#include "codec/formats.hpp"

// Takes the place of the WAV, AIFF and MP3 code in a build with permissive licences only.
namespace attacca {

OpenedDemuxer demux_pcm(File& /*file*/) {
    return fail("this build of Attacca plays WAV and AIFF audio only from a bank; make one with 'attacca pack'");
}

OpenedCodec open_mp3(std::string /*setup*/) {
    return fail("this build of Attacca cannot play MP3; make a bank with 'attacca pack --permissive'");
}

OpenedDemuxer demux_mp3(File& /*file*/) { return pass_on(open_mp3("")); }

}  // namespace attacca
