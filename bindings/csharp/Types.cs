using System;

namespace Attacca
{
public enum Result
{
    Ok,
    BadArgument,
    UnknownName,
    BadInput,
    QueueFull,
    NoResources
}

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
    PlayFile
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

[Flags]
public enum EngineOptions : uint
{
    None = 0,
    NoThread = 1,
    NoCache = 2,
    Meters = 4
}

/// <summary>A call has failed, and changed nothing.</summary>
public sealed class AttaccaException : Exception
{
    public AttaccaException(Result result, string message) : base(message)
    {
        Result = result;
    }
    public Result Result { get; }
}

public struct MusicEvent
{
    public EventType Type;
    public long Frame;
    public string Name;
    public int Bar, Beat;
}

/// <summary>Where the music is at the end of the last block. PendingFrame is -1 if no change is waiting.</summary>
public struct Position
{
    public bool Paused;
    public long Frame, PendingFrame;
    public string State, Segment, PendingState;
    public double Seconds, BeatFraction, Tempo;
    public int Bar, Beat, BeatsInBar;
}
}
