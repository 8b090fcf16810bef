using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Attacca
{
/// <summary>attacca.h, whose comments say what each call does. Text crosses as UTF-8.</summary>
internal static class Native
{
    const string Library = "attacca";
    const CallingConvention C = CallingConvention.Cdecl;

    // Written by scripts/generate: structs
    [StructLayout(LayoutKind.Sequential)]
    public struct Config
    {
        public uint Size;
        public uint Rate;
        public ulong Seed;
        public uint CacheMegabytes;
        public uint Flags;
        public IntPtr Files;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Command
    {
        public uint Size;
        public CommandType Type;
        public IntPtr Name;
        public double Value;
        public double FadeOut;
        public double FadeIn;
        public long Frame;
        public IntPtr Player;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Event
    {
        public uint Size;
        public EventType Type;
        public long Frame;
        public IntPtr Name;
        public int Bar;
        public int Beat;
        public IntPtr Player;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Position
    {
        public uint Size;
        public int Paused;
        public long Frame;
        public IntPtr State;
        public IntPtr Segment;
        public double Seconds;
        public int Bar;
        public int Beat;
        public int BeatsInBar;
        public double BeatFraction;
        public double Tempo;
        public IntPtr PendingState;
        public long PendingFrame;
        public int Cause;
        public int RuleLine;
        public int TransitionLine;
        public IntPtr Player;
        public IntPtr RequestedState;
        public double Speed;
    }
    // End of generated text.

    public sealed class ScoreHandle : SafeHandle
    {
        public ScoreHandle() : base(IntPtr.Zero, true)
        {
        }
        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            attacca_score_free(handle);
            return true;
        }
    }

    public sealed class EngineHandle : SafeHandle
    {
        public EngineHandle() : base(IntPtr.Zero, true)
        {
        }
        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            attacca_engine_destroy(handle);
            return true;
        }
    }

    [DllImport(Library, CallingConvention = C)]
    static extern IntPtr attacca_last_error();
    [DllImport(Library, CallingConvention = C)]
    static extern IntPtr attacca_last_warning();
    [DllImport(Library, CallingConvention = C)]
    static extern void attacca_text_free(IntPtr text);
    [DllImport(Library, CallingConvention = C)]
    static extern void attacca_score_free(IntPtr score);
    [DllImport(Library, CallingConvention = C)]
    static extern void attacca_engine_destroy(IntPtr engine);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_score_load(byte[] path, IntPtr files, out ScoreHandle score, IntPtr report);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_score_load_memory(byte[] bytes, UIntPtr size, byte[] path, IntPtr files,
                                                          out ScoreHandle score, IntPtr report);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_score_describe(ScoreHandle score, out IntPtr json);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_engine_create(ref Config config, ScoreHandle score, out EngineHandle engine);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_engine_register(EngineHandle engine, ScoreHandle score);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_engine_reload(EngineHandle engine, ScoreHandle score);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_engine_work(EngineHandle engine);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_render(EngineHandle engine, ref float samples, uint frames);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_send(EngineHandle engine, ref Command command);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_save(EngineHandle engine, out IntPtr saved);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_poll_event(EngineHandle engine, ref Event next);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_get_position_on(EngineHandle engine, ref Position position, byte[] player);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_snapshot_take(EngineHandle engine, out IntPtr snapshot);
    [DllImport(Library, CallingConvention = C)]
    public static extern Result attacca_snapshot_describe(IntPtr snapshot, out IntPtr json);
    [DllImport(Library, CallingConvention = C)]
    public static extern void attacca_snapshot_free(IntPtr snapshot);

    public static void Check(Result result)
    {
        if (result != Result.Ok)
            throw new AttaccaException(result, Text(attacca_last_error()));
    }

    public static string LastWarning() => Text(attacca_last_warning());
    public static uint SizeOf<T>() => (uint)Marshal.SizeOf<T>();
    public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");
    public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

    public static string TakeText(IntPtr text)
    {
        try
        {
            return Text(text);
        }
        finally
        {
            attacca_text_free(text);
        }
    }
}
}
