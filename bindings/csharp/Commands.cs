// A method for each command of interface/commands.toml.

namespace Attacca
{
// Written by scripts/generate: types
/// <summary>As attacca_command_type, which says what each reads.</summary>
public enum CommandType
{
    State,
    Stop,
    Set,
    Tag,
    Untag,
    Event,
    Stinger,
    Seek,
    Forget,
    Duck,
    Unduck,
    Key,
    Volume,
    Mute,
    Lowpass,
    Pause,
    Resume,
    Restore,
    PlayFile,
    Cancel,
    Unmute,
    Push,
    Pop,
    Speed,
    Skip,
    Previous,
    Highpass
}

public enum EventType
{
    None,
    State,
    Segment,
    Loop,
    Bar,
    Beat,
    Marker,
    Stinger,
    LayerAdded,
    LayerRemoved,
    End,
    Stop
}
// End of generated text.

public sealed partial class Engine
{
    // Written by scripts/generate: commands
    /// <summary>
    /// Asks for a state. Asking for the current one cancels a pending change and does nothing else.
    /// </summary>
    public void SetState(string state) => Send(CommandType.State, name: state);

    /// <summary>
    /// Fades out everything, stingers and tails too, and leaves no state and no pushes. It ends a pause. With no
    /// player it acts on all.
    /// </summary>
    public void Stop(double fade = 0, string player = null) => Send(CommandType.Stop, fadeOut: fade, player: player);

    /// <summary>
    /// Sets a parameter. The value is clamped to its range.
    /// </summary>
    public void SetParameter(string parameter, double value) => Send(CommandType.Set, name: parameter, value: value);

    /// <summary>
    /// Sets a tag, which need not be one that the score uses. Up to 256 can be set at once. With `present` false it
    /// undoes that.
    /// </summary>
    public void SetTag(string tag, bool present = true) => Send(present ? CommandType.Tag : CommandType.Untag,
                                                                name: tag, value: 1);

    /// <summary>
    /// Tells the score's rules what has happened in the game.
    /// </summary>
    public void PostEvent(string name) => Send(CommandType.Event, name: name);

    /// <summary>
    /// Plays a stinger at its next sync point.
    /// </summary>
    public void TriggerStinger(string stinger) => Send(CommandType.Stinger, name: stinger);

    /// <summary>
    /// Jumps within the segment, to a marker or a position such as "12.5 s" or "bar 5 beat 2". A position past the
    /// end goes round a loop, and ends any other piece. With no player it acts on main.
    /// </summary>
    public void Seek(string position, string player = null) => Send(CommandType.Seek, name: position, player: player);

    /// <summary>
    /// Forgets where a state's music was left, so that it resumes from its start. With no state, it forgets all.
    /// </summary>
    public void Forget(string state = null) => Send(CommandType.Forget, name: state);

    /// <summary>
    /// Turns a duck on. Ducks are counted, so the bus comes back up after as many unducks.
    /// </summary>
    public void Duck(string duck) => Send(CommandType.Duck, name: duck);

    /// <summary>
    /// Takes back one duck.
    /// </summary>
    public void Unduck(string duck) => Send(CommandType.Unduck, name: duck);

    /// <summary>
    /// Side-chains a duck from the game's own signal. Pass its recent peak, from 0 to 1, more often than the duck's
    /// hold.
    /// </summary>
    public void KeyDuck(string duck, double peak) => Send(CommandType.Key, name: duck, value: peak);

    /// <summary>
    /// Sets the listener's volume for a bus, up to +24 dB; -60 or less is off. It adds to the bus's gain and ducks.
    /// </summary>
    public void SetVolume(string bus, double db, double fade = 0) => Send(CommandType.Volume, name: bus, value: db,
                                                                          fadeIn: fade);

    /// <summary>
    /// Mutes a bus, and keeps its volume for later. With `muted` false it undoes that.
    /// </summary>
    public void SetMute(string bus, bool muted = true,
                        double fade = 0) => Send(muted ? CommandType.Mute : CommandType.Unmute, name: bus, value: 1,
                                                 fadeIn: fade);

    /// <summary>
    /// Moves a bus's low-pass, from 20 Hz up; 20,000 or more is off.
    /// </summary>
    public void SetLowpass(string bus, double hertz, double glide = 0) => Send(CommandType.Lowpass, name: bus,
                                                                               value: hertz, fadeIn: glide);

    /// <summary>
    /// Fades out, then holds the music and its timers. Commands sent meanwhile are heard on resuming. With no player
    /// it acts on all.
    /// </summary>
    public void Pause(double fade = 0, string player = null) => Send(CommandType.Pause, fadeOut: fade, player: player);

    /// <summary>
    /// Goes on from a pause. With no player it acts on all.
    /// </summary>
    public void Resume(double fade = 0, string player = null) => Send(CommandType.Resume, fadeIn: fade, player: player);

    /// <summary>
    /// Goes on from a saved state, after a 4 ms ramp out and another in. What the score no longer has falls back,
    /// with a warning. It returns those warnings, a line each.
    /// </summary>
    public string Restore(string saved)
    {
        Send(CommandType.Restore, name: saved);
        return Native.LastWarning();
    }

    /// <summary>
    /// Loops a file that no score names, as the state "file:PATH", and blends to it unless it is playing. The call
    /// loads the file, as a score would, before it returns.
    /// </summary>
    public void PlayFile(string path, double fadeOut = 0, double fadeIn = 0) => Send(CommandType.PlayFile, name: path,
                                                                                     fadeOut: fadeOut, fadeIn: fadeIn);

    /// <summary>
    /// Drops every command that is still waiting for a later frame.
    /// </summary>
    public void CancelScheduled() => Send(CommandType.Cancel);

    /// <summary>
    /// Asks for a state, and keeps what was asked for before. Pushes of one state are counted.
    /// </summary>
    public void PushState(string state) => Send(CommandType.Push, name: state);

    /// <summary>
    /// Takes back one push: that state's, wherever it lies, or else the latest. With none, nothing happens. With no
    /// player it acts on main.
    /// </summary>
    public void PopState(string state = null, string player = null) => Send(CommandType.Pop, name: state,
                                                                            player: player);

    /// <summary>
    /// Plays faster or slower, like tape, from 0.25 to 4 times. With no player it acts on all.
    /// </summary>
    public void SetSpeed(double ratio, double glide = 0, string player = null) => Send(CommandType.Speed, value: ratio,
                                                                                       fadeIn: glide, player: player);

    /// <summary>
    /// Moves a playlist to its next item at once, over its crossfade if it has one. With no player it acts on main.
    /// </summary>
    public void Skip(string player = null) => Send(CommandType.Skip, player: player);

    /// <summary>
    /// Restarts a playlist's item, or goes to the one before if this one began less than 3 s ago. With no player it
    /// acts on main.
    /// </summary>
    public void Previous(string player = null) => Send(CommandType.Previous, player: player);

    /// <summary>
    /// Moves a bus's high-pass, up to 20,000 Hz; 20 or less is off.
    /// </summary>
    public void SetHighpass(string bus, double hertz, double glide = 0) => Send(CommandType.Highpass, name: bus,
                                                                                value: hertz, fadeIn: glide);
    // End of generated text.
}
}
