using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Attacca
{
/// <summary>Plays a score. Render is for the audio thread, and the rest for any other.</summary>
public sealed partial class Engine : IDisposable
{
    readonly Native.EngineHandle handle;
    // The engine keeps each name at one address, so following the music every frame makes no garbage.
    readonly Dictionary<IntPtr, string> names = new Dictionary<IntPtr, string>();
    int busy;

    public Engine(Score score, int rate = 48000, ulong seed = 0, uint cacheMegabytes = 64,
                  EngineOptions options = EngineOptions.None)
    {
        if (cacheMegabytes == 0)
            options |= EngineOptions.NoCache;
        var config = new Native.Config { Size = Native.SizeOf<Native.Config>(), Rate = (uint)rate, Seed = seed,
                                         CacheMegabytes = cacheMegabytes, Flags = (uint)options };
        Native.Check(Native.attacca_engine_create(ref config, HandleOf(score), out handle));
    }

    /// <summary>
    /// Overwrites the buffer with interleaved stereo, and allocates nothing. It gives silence and false after
    /// Dispose, or while another thread is rendering.
    /// </summary>
    public bool Render(float[] samples) => Render(samples, 0, samples.Length / 2);

    public bool Render(float[] samples, int offset, int frames)
    {
        if (offset < 0 || frames < 0 || offset + 2L * frames > samples.Length)
            throw new ArgumentOutOfRangeException(nameof(frames));
        if (Interlocked.CompareExchange(ref busy, 1, 0) != 0)
        {
            Array.Clear(samples, offset, 2 * frames);
            return false;
        }
        if (frames > 0)
            Native.attacca_render(handle, ref samples[offset], (uint)frames);
        Volatile.Write(ref busy, 0);
        return true;
    }

    public void Register(Score score) => Native.Check(Native.attacca_engine_register(handle, HandleOf(score)));
    public void Reload(Score score) => Native.Check(Native.attacca_engine_reload(handle, HandleOf(score)));

    /// <summary>With NoThread, reads and decodes ahead. Call it ten times a second or more.</summary>
    public void Work() => Native.Check(Native.attacca_engine_work(handle));

    /// <summary>Any command, for the next block or for a given frame.</summary>
    public void Send(CommandType type, string name = null, double value = 0, double fadeOut = 0, double fadeIn = 0,
                     long frame = 0, string player = null)
    {
        var command = new Native.Command { Size = Native.SizeOf<Native.Command>(),
                                           Type = type,
                                           Name = Marshal.StringToCoTaskMemUTF8(name),
                                           Value = value,
                                           FadeOut = fadeOut,
                                           FadeIn = fadeIn,
                                           Frame = frame,
                                           Player = Marshal.StringToCoTaskMemUTF8(player) };
        try
        {
            Native.Check(Native.attacca_send(handle, ref command));
        }
        finally
        {
            Marshal.FreeCoTaskMem(command.Name);
            Marshal.FreeCoTaskMem(command.Player);
        }
    }

    public string Save()
    {
        Native.Check(Native.attacca_save(handle, out IntPtr saved));
        return Native.TakeText(saved);
    }

    /// <summary>The position, layers, tags, parameters and meters as JSON.</summary>
    public string Describe()
    {
        Native.Check(Native.attacca_snapshot_take(handle, out IntPtr snapshot));
        Result result = Native.attacca_snapshot_describe(snapshot, out IntPtr json);
        Native.attacca_snapshot_free(snapshot);
        Native.Check(result);
        return Native.TakeText(json);
    }

    public bool PollEvent(out MusicEvent next)
    {
        var raw = new Native.Event { Size = Native.SizeOf<Native.Event>() };
        lock (names)
        {
            Native.Check(Native.attacca_poll_event(handle, ref raw));
            next = new MusicEvent { Type = raw.Type,           Frame = raw.Frame, Name = Name(raw.Name),
                                    Player = Name(raw.Player), Bar = raw.Bar,     Beat = raw.Beat };
        }
        return raw.Type != EventType.None;
    }

    /// <summary>That of a player, or of "main".</summary>
    public Position GetPosition(string player = null)
    {
        var raw = new Native.Position { Size = Native.SizeOf<Native.Position>() };
        lock (names)
        {
            Native.Check(Native.attacca_get_position_on(handle, ref raw, Native.Utf8(player)));
            return new Position { Paused = raw.Paused != 0,
                                  Frame = raw.Frame,
                                  Player = Name(raw.Player),
                                  State = Name(raw.State),
                                  RequestedState = Name(raw.RequestedState),
                                  Speed = raw.Speed,
                                  Segment = Name(raw.Segment),
                                  Seconds = raw.Seconds,
                                  Bar = raw.Bar,
                                  Beat = raw.Beat,
                                  BeatsInBar = raw.BeatsInBar,
                                  BeatFraction = raw.BeatFraction,
                                  Tempo = raw.Tempo,
                                  PendingState = Name(raw.PendingState),
                                  PendingFrame = raw.PendingFrame };
        }
    }

    /// <summary>Waits for a Render that is under way, so the audio callback need not be stopped first.</summary>
    public void Dispose()
    {
        const int disposed = 2;
        while (Interlocked.CompareExchange(ref busy, disposed, 0) == 1)
            Thread.Yield();
        lock (names) handle.Dispose();
    }

    static Native.ScoreHandle HandleOf(Score score) => (score ?? throw new ArgumentNullException(nameof(score))).Handle;

    string Name(IntPtr text)
    {
        if (!names.TryGetValue(text, out string name))
            names[text] = name = Native.Text(text);
        return name;
    }
}
}
