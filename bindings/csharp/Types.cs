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

[Flags]
public enum EngineOptions : uint
{
    None = 0,
    NoThread = 1,
    NoCache = 2,
    Meters = 4,
    Stream = 16,
    InMemory = 32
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
    public string Name, Player;
    public int Bar, Beat;
}

/// <summary>Where the music is at the end of the last block. PendingFrame is -1 if no change is waiting.</summary>
public struct Position
{
    public bool Paused;
    public long Frame, PendingFrame;
    public string Player, State, Segment, PendingState, RequestedState;
    public double Seconds, BeatFraction, Tempo, Speed;
    public int Bar, Beat, BeatsInBar;
}
}
